"""Graphs and orders from files.

files       the two readers
networks    graph6, GML and GraphML, through NetworkX
pairs       lines to pairs of names
heading     a header, or a line of counts
splitting   a line to its cells
"""
