"""Free-body diagrams that students draw: the board, its line of text, and the judgement."""
