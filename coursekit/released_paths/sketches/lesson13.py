from coursekit.course.lesson13 import *
