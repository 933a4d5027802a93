# Draws docs/images/strategies.svg. Run it from the checkout: gnuplot bench/strategies.gnuplot
set datafile separator "|"
set table $rows separator "|"
plot "< bench/run.py strategies | grep '^| [0-9]'" using 2:3:4:5:6 with table
unset table

set terminal svg size 720,420 font "sans,13" background "white"
set output "docs/images/strategies.svg"
set title "Moving 0000xx to 0xx100, with the firmware's time"
set logscale x 2
set logscale y 10
set xtics ("64" 2**6, "256" 2**8, "1 KiB" 2**10, "4 KiB" 2**12, "16 KiB" 2**14, "64 KiB" 2**16, \
  "256 KiB" 2**18, "1 MiB" 2**20)
set format y "%.0f"
set xlabel "bytes of each node's image"
set ylabel "cycles"
set yrange [1000:2000000]
set key top left
set grid
names = "multipath single ecube stepwise"
plot for [at=1:4] $rows using 1:at+1 with linespoints linewidth 2 pointtype 2*at+3 title word(names, at)
