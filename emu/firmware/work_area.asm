; The system's variables, by their standard names, and what they hold at power-on.

RDPRIM  equ 0F380h
WRPRIM  equ 0F385h
CLPRIM  equ 0F38Ch
LINL40  equ 0F3AEh
LINLEN  equ 0F3B0h
TXTNAM  equ 0F3B3h              ; for each mode: names, colours, patterns, sprites, sprite patterns
T32COL  equ 0F3BFh
GRPCOL  equ 0F3C9h
CSRY    equ 0F3DCh
CSRX    equ 0F3DDh
CNSDFG  equ 0F3DEh
RG0SAV  equ 0F3DFh
RG1SAV  equ 0F3E0h
STATFL  equ 0F3E7h
FORCLR  equ 0F3E9h
BAKCLR  equ 0F3EAh
BDRCLR  equ 0F3EBh
SCNCNT  equ 0F3F6h
PUTPNT  equ 0F3F8h
GETPNT  equ 0F3FAh
LINWRK  equ 0FC18h
FNKSTR  equ 0F87Fh
CGPNT   equ 0F91Fh
NAMBAS  equ 0F922h
CGPBAS  equ 0F924h
PATBAS  equ 0F926h
ATRBAS  equ 0F928h
MUSICF  equ 0FB3Fh
OLDKEY  equ 0FBDAh
NEWKEY  equ 0FBE5h
KEYBUF  equ 0FBF0h
BOTTOM  equ 0FC48h
HIMEM   equ 0FC4Ah
JIFFY   equ 0FC9Eh
GRPHED  equ 0FCA6h
SCRMOD  equ 0FCAFh
OLDSCR  equ 0FCB0h
EXPTBL  equ 0FCC1h
SLTTBL  equ 0FCC5h
H_KEYI  equ 0FD9Ah
H_TIMI  equ 0FD9Fh
H_STKE  equ 0FEDAh
hooks_end equ 0FFCAh

; Copied to RDPRIM. The first part switches page 0 out, so it cannot run from here.
first_values:
        out (ppi_slots),a       ; RDPRIM
        ld e,(hl)
        jr .restore
        out (ppi_slots),a       ; WRPRIM
        ld (hl),e
.restore:
        ld a,d
        out (ppi_slots),a
        ret
        out (ppi_slots),a       ; CLPRIM
        ex af,af'
        call CLPRIM + 12
        ex af,af'
        pop af
        out (ppi_slots),a
        ex af,af'
        ret
        jp (ix)
        ds 20                   ; USRTAB
        db 37, 29, 29, 24, 14   ; LINL40, LINL32, LINLEN, CRTCNT, CLMLST
        dw 0000h, 0000h, 0800h, 0000h, 0000h
        dw 1800h, 2000h, 0000h, 1B00h, 3800h
        dw 1800h, 2000h, 0000h, 1B00h, 3800h
        dw 0800h, 0000h, 0000h, 1B00h, 3800h
        db 1, 1, 1, 0           ; CLIKSW, CSRY, CSRX, CNSDFG
        db 0, 0A0h, 0, 0, 0, 0, 0, 0
        db 0, 0FFh              ; STATFL, TRGFLG
        db 15, 4, 4             ; FORCLR, BAKCLR, BDRCLR
        ds 6
        db 15                   ; ATRBYT
        ds 3
        db 1, 50                ; SCNCNT, REPCNT
        dw KEYBUF, KEYBUF
first_values_end:
