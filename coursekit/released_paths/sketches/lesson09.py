from coursekit.course.lesson09 import *
