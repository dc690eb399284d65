from coursekit.course.lesson05 import *
