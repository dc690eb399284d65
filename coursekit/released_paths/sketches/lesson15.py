from coursekit.course.lesson15 import *
