"""Import paths of earlier releases, which students' notebooks and lecturers' banks still use.

This folder is on the package's search path, so `coursekit.mechanisms` finds mechanisms.py here.
Each file only re-exports, and nothing in the package imports one.
"""
