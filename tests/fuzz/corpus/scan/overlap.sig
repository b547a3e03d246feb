/*** Spectra Vista SIG Data ***/
integration= 330.0, 30.0, 10.0, 500.0, 40.0, 10.0
units= Counts, Counts
time= 7/8/2017 1:54:23 AM, 7/8/2017 1:58:43 AM
factors= 0.8 [Overlap: Preserve, Matching Type: None]
data= 
560.0  40  2  5
1016.0  40  2  5
972.0  50  3  6
1100.0  50  3  6
