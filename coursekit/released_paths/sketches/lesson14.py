from coursekit.course.lesson14 import *
