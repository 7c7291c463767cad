"""Who wins, how and why, in words."""

# Pickles from the first release name the class here.
from perfectplay.chomp.explainer.sentences import Explanation as Explanation
from perfectplay.chomp.explainer.sentences import explain as explain
