"""Graphs and orders as people save them."""

import io

import networkx as nx
import pytest

from perfectplay import InputError, TooLargeError, poset

PATH = "graph a-b b-c"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("a b\nb c\nd\n", "graph a-b b-c d"),
        (b"\xef\xbb\xbfa b\r\nb c\r\n\r\n", PATH),
        ("a\tb\r\nb\tc\r\n".encode("utf-16"), PATH),
        ("é b\nb c".encode("cp1252"), "graph b-c é-b"),
        ("e\u0301 b\né c", "graph é-b é-c"),
        (",a, b\n,b,c,\n,d,\n,,\n", "graph a-b b-c d"),
        ("a;b\nb;c\nd\ne\nf\n", "graph a-b b-c d e f"),
        ("sep=|\na|b\nb|c", PATH),
        ("a\tb\nb   c", PATH),
        ("# made by hand\n% too\na b # first\nb c #second\n// end", PATH),
        ("a b {}\nb c {}\n", PATH),
        ("a - b\nb -- c", PATH),
        ('"a","b"\n\'b\',“c”', PATH),
        ("New York,Los Angeles\nNew York,Rome", 'graph "New York"-"Los Angeles" "New York"-Rome'),
        ('"New York" Rome\nRome O\'Hare', 'graph "New York"-Rome Rome-"O\'Hare"'),
        ("(0, 0) (0, 1) {}", 'graph "(0, 0)"-"(0, 1)"'),
        ("x-1 x-2\nx-2 y\nz-9", 'graph "x-1"-"x-2" "x-2"-y "z-9"'),
        ("from to\nto be", "graph to-be from-to"),
        ("1 2\n2 3\n3 1", "graph 1-2 3-1 2-3"),
        ("a,b\nb,c;d\te", 'graph a-b b-"c;d e"'),
        ("C# <b>", 'graph "C#"-"<b>"'),
    ],
)
def test_a_list_that_needs_no_remark(data, expected):
    found = poset.read_graph(data)
    assert (found, found.notes) == (poset.Game(expected).start, ())


@pytest.mark.parametrize(
    ("data", "expected", "note"),
    [
        ("Source,Target\na,b\nb,c", PATH, "header"),
        ("My graph\n\nfrom;to\na;b\nb;c", PATH, "as a title"),
        (",Target,Type,Source\n0,b,x y,a\n1,c,z,b\n2,,,d", PATH + " d", "header"),
        ("a b 1.5\nb c 2", PATH, "weight"),
        ("a;b;1,5\nb;c;2", PATH, "weight"),
        ("a b {'weight': 3, 'x': 'y z'}\nb c {}", PATH, "weight"),
        ("a b\nb a\nb c\nb c", PATH, "Skipped 2 lines"),
        ("a-b\nb-c\nd", PATH + " d", "as pairs"),
        ("#x y\na b\nb c", PATH, "as a comment"),
        ("a b\nB c", "graph a-b B-c", "different names"),
        ("1,2.0\n2,3.0", 'graph 1-"2.0" 2-"3.0"', "different names"),
        ("Who,Knows\nAnn,Bob", "graph Who-Knows Ann-Bob", "no other line has them"),
        ("a,b\nb.,c", 'graph a-b "b."-c', "different names"),
        ("a b\nc NA", "graph a-b c-NA", "not as an empty cell"),
        ("from,to,km\na,b,1\nb,c,2\nTotal,,3", PATH, "summary"),
        ("Bg\n", "graph 0-1 1-2", "graph6"),
    ],
)
def test_a_reading_that_may_surprise_is_noted(data, expected, note):
    found = poset.read_graph(data)
    assert found == poset.Game(expected).start
    assert note in " ".join(poset.solve(found).notes)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("", "empty"),
        ("# nothing", "no names"),
        (b"\x1f\x8b\x08\x00\x00\x00\x81\x8d\x00\x03", "not plain text"),
        ("a b\nc c", "Line 2 is a loop at 'c'"),
        ("New York Rome", "Line 1 has 3 cells"),
        ("0 1 2\n1 2\n2", "Line 1 has 3 cells"),
        ("0 1 0\n1 0 1\n0 1 0", "matrix"),
        ("a: b\nb: c", "'a:' for a name"),
        ("a b\nb-c", "Line 2, 'b-c', may be one name or more"),
        ("a,b\nb c", "Line 2, 'b c', may be one name or more"),
        ("New York,Rome", "unclear whether ','"),
        ("a b 1,5\nb c 2,5", "unclear whether ','"),
        ('"a b\nc d', "never closed"),
        ("left right\n1 2\n2 3", "may be a header"),
        ("x,y,w\na,b,1", "may be a header"),
        ("4 2\n1 2\n2 3", "may count"),
        ("3\n0 1\n1 2", "may count"),
        ("from,to\nLee, Ann,Bob", "more cells than the header"),
        ("graph {\na -- b\n}", "Only a list of pairs"),
        (">>graph6<<Bg\nBw\n", "holds 2"),
        (">>graph6<<Bgg", "cannot be read as graph6"),
        ("graph [ node [ id 0 ] edge [ source 0 target 1 ] ]", "cannot be read as GML"),
        ("graph [ ] graph [ ]", "cannot be read as GML"),
        ("<graphml><graph>", "cannot be read as GraphML"),
        ("<graphml><graph/><graph/></graphml>", "holds 2"),
    ],
)
def test_what_is_unclear_is_refused(data, words):
    with pytest.raises(InputError, match=words):
        poset.read_graph(data)


def test_the_user_settles_the_first_line():
    assert str(poset.read_graph("4 2\n1 2\n2 3", header=True)) == "graph 1-2 2-3 4"
    assert str(poset.read_graph("4 2\n1 2\n2 3", header=False)) == "graph 1-2 2-3 4-2"
    assert str(poset.read_graph("left right\n1 2", header=True)) == "graph 1-2"
    assert str(poset.read_graph("from to\n1 2", header=False)) == "graph 1-2 from-to"


def written(write, graph):
    file = io.BytesIO()
    write(graph, file)
    return file.getvalue()


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml_xml])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_what_networkx_writes_reads_back(write, encoding):
    graph = nx.Graph([("New York", "<é&>"), ("a-b", "New York")])
    graph.add_node("alone")
    saved = written(write, graph).decode().replace("\n", "\r\n").encode(encoding)
    assert poset.read_graph(saved) == poset.graph(graph)
    both_ways = poset.read_graph(written(write, graph.to_directed()))
    assert (both_ways, "directed" in both_ways.notes[0]) == (poset.graph(graph), True)
    with pytest.raises(InputError, match="two edges"):
        poset.read_graph(written(write, nx.MultiGraph(["ab", "ab"])))
    assert str(poset.read_order(written(write, nx.DiGraph(["ba"])))) == "order b<a"


@pytest.mark.parametrize("write", [nx.write_graph6, nx.write_sparse6])
def test_graph6(write):
    graph = nx.petersen_graph()
    saved = written(write, graph)
    bare = saved.partition(b"<<")[2]
    assert poset.read_graph(saved) == poset.read_graph(bare, name="P.G6") == poset.graph(graph)


def test_vertices_go_by_labels_where_those_tell_them_apart():
    gml = 'graph [ node [ id 0 label "%s" ] node [ id 1 label "b" ] edge [ source 0 target 1 ] ]'
    assert [str(poset.read_graph(gml % name)) for name in "ab"] == ["graph a-b", "graph 0-1"]
    drawn = nx.Graph([("n0", "n1")])
    nx.set_node_attributes(drawn, {"n0": "a", "n1": "b"}, "label")
    assert str(poset.read_graph(written(nx.write_graphml_xml, drawn))) == "graph a-b"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("a b\nb c\na c\nd", "order a<b a<c b<c d"),
        ("a < b\na <= c\na -> d", "order a<b a<c a<d"),
        ("a<b\na<c", "order a<b a<c"),
        ("upper,lower\nb,a", "order a<b"),
        ("1 1,2\n1,2 1,2,3", 'order 1<"1,2" "1,2"<"1,2,3"'),
        ("{} {1, 2}\nx-y {}", 'order "x-y"<"{}" "{}"<"{1, 2}"'),
    ],
)
def test_an_order(data, expected):
    assert str(poset.read_order(data)) == expected


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("a b\nb c\nc a", "cycle a < b < c < a"),
        ("a a", "cycle a < a"),
        ("1 2 3", "3 cells"),
        ("b > a", "3 cells"),
        ("b>a\nc>a", "one name or more"),
    ],
)
def test_a_bad_order(data, words):
    with pytest.raises(InputError, match=words):
        poset.read_order(data)


def test_large_files_are_refused():
    for data in ("a b\n" * 300_000, ">>sparse6<<:~~~~~~~~", "\n".join(map(str, range(10_001)))):
        with pytest.raises(TooLargeError):
            poset.read_graph(data)


@pytest.mark.parametrize("read", [poset.read_graph, poset.read_order])
def test_a_path_is_read_and_a_file_name_is_never_an_element(read, tmp_path):
    path = tmp_path / "my path.txt"
    path.write_text("a b\nb c\n")
    assert str(read(path)) == str(read("a b\nb c"))
    for name in (str(path), "path.txt", "data/edges"):
        with pytest.raises(InputError, match="name of a file"):
            read(name)
    assert read("path.txt\n").moves() == ["path.txt"]
