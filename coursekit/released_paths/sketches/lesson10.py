from coursekit.course.lesson10 import *
