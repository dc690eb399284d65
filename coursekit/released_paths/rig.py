from coursekit.course.rig import *
