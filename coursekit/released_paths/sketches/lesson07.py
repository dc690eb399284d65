from coursekit.course.lesson07 import *
