import sys

from coursekit.teaching.publishing.notebooks import *

if __name__ == "__main__":
    main(sys.argv[1:])
