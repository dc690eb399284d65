from coursekit.course.lesson01 import *
