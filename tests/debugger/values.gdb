break stop
break old_style
continue
up
print flags
print big
print aligned
print (long)&aligned % 128
print truth
print letter
print single
print extended
print complex
print huge
print vector
print shade
print (int)UNUSED_TYPE
print matrix
print hidden_count
print head
ptype struct node
ptype struct flags
ptype enum colour
whatis head.corners
whatis hidden_count
whatis by_value
continue
up
info args
print shadowed
print calls
continue
up
print shadowed
print calls
continue
continue
up
print line
print table
print *grid
print sizeof table
set print frame-arguments none
backtrace
up
info args
