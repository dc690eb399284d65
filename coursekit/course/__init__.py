"""The workbook's own content: the catalogue, a module for each lesson, and the capstone's rig."""
