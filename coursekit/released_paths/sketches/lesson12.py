from coursekit.course.lesson12 import *
