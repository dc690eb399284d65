from coursekit.course.lesson06 import *
