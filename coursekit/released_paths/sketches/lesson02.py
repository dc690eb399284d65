from coursekit.course.lesson02 import *
