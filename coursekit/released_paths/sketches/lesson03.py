from coursekit.course.lesson03 import *
