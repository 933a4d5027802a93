# A pipeline of five tasks, in which the last feeds back to the second.
5
# from, to, MB/s
0 1 80
1 2 600
2 3 600
3 4 450
4 1 150
