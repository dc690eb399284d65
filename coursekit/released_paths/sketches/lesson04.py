from coursekit.course.lesson04 import *
