from coursekit.course.lesson11 import *
