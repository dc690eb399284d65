from coursekit.course.lesson08 import *
