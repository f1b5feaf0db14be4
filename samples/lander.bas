1 'msxc: speed max
10 ' LANDER. Set down gently on the yellow pad.
20 ' Cursor keys or joystick: up fires the engine, left and right steer.
30 DEFINT A-W:DIM H(16)
40 COLOR 15,1,1:SCREEN 2,2,0:OPEN "GRP:" AS #1
50 FOR P=0 TO 2:GOSUB 1200:NEXT
100 ' A new game
110 Z=RND(-11):LV=1:SH=3:SC=0:GOSUB 700
120 M$="L A N D E R":MY=56:GOSUB 1100
130 M$="PRESS SPACE":MY=72:GOSUB 1000
140 ' A new descent. X and Y are the place, XV and YV the speed.
150 X=120:Y=18:XV=0:YV=0:F=640:GOSUB 900
200 ' One frame
210 K=STICK(0) OR STICK(1):IF F=0 THEN K=0
220 E=K=1 OR K=2 OR K=8:D=(K>5)-(K>1 AND K<5)
230 YV=YV+.008+E*.024:XV=XV+D*.015
240 X=X+XV:Y=Y+YV
250 IF X<0 OR X>240 THEN X=X-XV:XV=0
260 IF Y<16 THEN Y=16:YV=0
270 IF K THEN F=F-1:PSET(48+F\8,6),1:PSET(48+F\8,7),1
280 SOUND 8,-11*E-6*(D<>0 AND E=0)
290 OK=YV<.45 AND ABS(XV)<.3:A=X:B=Y
300 PUT SPRITE 0,(A,B-1),9+6*OK,0
310 PUT SPRITE 1,(A,B+10),-E*(10+(F AND 1)),1
320 T=TIME
330 IF TIME=T THEN 330
340 L=POINT(A,B+16):R=POINT(A+15,B+16):C=POINT(A+8,B+12)
350 IF L<>11 AND L<>14 AND R<>11 AND R<>14 AND C<>14 THEN 210
400 ' Touchdown
410 SOUND 8,0:PUT SPRITE 1,,0
420 IF NOT OK OR L<>11 OR R<>11 THEN 500
430 SC=SC+10*LV+F\16:GOSUB 930:SOUND 7,&HB8
440 PLAY "T200V12O5L16CEGO6C4","T200V10O4L16EGO5CE4"
450 M$="LANDED!":MY=56:GOSUB 1100:M$="PRESS SPACE":MY=72:GOSUB 1000
460 LV=LV+1:GOSUB 700:GOTO 150
500 ' A crash
510 SOUND 6,30:SOUND 12,40:SOUND 8,16:SOUND 13,0
520 FOR I=0 TO 44:PUT SPRITE 0,(A,B-1),8+I MOD 4,2:T=TIME
530 IF TIME=T THEN 530
540 NEXT:PUT SPRITE 0,,0:SH=SH-1:GOSUB 930
550 IF SH THEN M$="CRASHED":ELSE M$="GAME OVER"
560 MY=56:GOSUB 1100:M$="PRESS SPACE":MY=72:GOSUB 1000
570 IF SH THEN 150 ELSE 110
700 ' The moon. Each level is steeper, and the pad narrows.
710 PUT SPRITE 0,,0:CLS
720 FOR I=1 TO 60:PSET(RND(1)*256,16+RND(1)*100),5+10*(I AND 1):NEXT
730 CIRCLE(216,40),14,4:PAINT(216,40),4:DRAW "C2BM209,34R6F1L8D1R7D1L5F1R3D1L2D1R1BM218,42R5D1L6D1R6G1L4F1R2"
740 P=1+INT(RND(1)*13):PW=40+8*(LV>2)+8*(LV>5)
750 FOR I=0 TO 16:H(I)=184-RND(1)*(80-200\(LV+4)):NEXT
760 H(P+1)=H(P):H(P+2)=H(P):H(P+3)=H(P)
770 PSET(0,H(0)),14:FOR I=1 TO 16:LINE-(I*16,H(I)),14:NEXT:PAINT(0,191),14
780 FOR I=1 TO 90:A=RND(1)*256:B=120+RND(1)*72
790 IF POINT(A,B-5)=14 THEN LINE(A,B)-STEP(I MOD 3,0),1
800 NEXT
810 LINE(P*16,H(P))-STEP(PW-1,2),11,BF
820 PRESET(8,3):PRINT #1,"FUEL";:GOSUB 930:RETURN
900 ' Fill the tank, and make the engine's noise ready
910 SOUND 6,20:SOUND 7,&HB7:SOUND 8,0
920 LINE(48,6)-(127,7),3,BF:RETURN
930 ' The score, and a mark for each ship
940 LINE(136,0)-(255,11),1,BF:PRESET(208,3):PRINT #1,USING "#####";SC;
950 I=0
960 IF I<SH THEN PRESET(144+I*16,10):DRAW "C7E2U3E1R2F1D3NL4F2":I=I+1:GOTO 960
970 RETURN
1000 ' Show M$ as well, wait for the trigger, and rub the messages out
1010 GOSUB 1100
1020 IF STRIG(0) OR STRIG(1) THEN 1020
1030 IF NOT(STRIG(0) OR STRIG(1)) THEN 1030
1040 LINE(80,56)-(175,79),1,BF:RETURN
1100 ' Centre M$ on line MY
1110 PRESET(128-LEN(M$)*4,MY):LINE-STEP(LEN(M$)*8-1,7),1,BF
1120 PRESET(129-LEN(M$)*4,MY):PRINT #1,M$;:RETURN
1200 ' Read sprite P from sixteen rows of art
1210 L$="":R$="":FOR I=1 TO 16:READ A$:A=0:B=0
1220 FOR J=1 TO 8:A=A*2-(MID$(A$,J,1)="#"):B=B*2-(MID$(A$,J+8,1)="#"):NEXT
1230 L$=L$+CHR$(A):R$=R$+CHR$(B):NEXT:SPRITE$(P)=L$+R$:RETURN
1300 DATA ......####......,....########....,...###....###...,...##..#...##...
1310 DATA ...##......##...,...###....###...,....########....,..############..
1320 DATA ..#.##.##.##.#..,..############..,...#..####..#...,..#..######..#..
1330 DATA ..#..........#..,.#............#.,.#............#.,###..........###
1340 DATA ,......####......,.....######.....,.....######.....
1350 DATA ......####......,......####......,......#.##......,.......##.......
1360 DATA .......#........,........#.......,,,,,,
1370 DATA .......#......#.,.#.....#.....#..,..#...###...#...,...##.###.##....
1380 DATA ...#########..#.,....###.####....,#..###...####...,..###..#..######
1390 DATA ######...####...,...####.####....,....########..#.,.#..##.###.##...
1400 DATA ...#...##...#...,..#....#.....#..,.#.....#......#.,.......#........
