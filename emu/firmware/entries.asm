; The start of the system ROM: its identity and the documented entries. An entry that is left out
; here stays zero, and the emulator reports a call to it by name.

vdp_data    equ 98h
vdp_control equ 99h
psg_select  equ 0A0h
psg_write   equ 0A1h
psg_read    equ 0A2h
ppi_slots   equ 0A8h
ppi_keys    equ 0A9h
ppi_row     equ 0AAh
ppi_control equ 0ABh
font        equ 1BBFh
basic       equ 7FFFh

        org 0000h
        di
        jp boot
        dw font
        db vdp_data, vdp_data
        org 000Ch
        jp rdslt
        org 0014h
        jp wrslt
        org 0018h
        jp chput
        org 001Ch
        jp calslt
        org 0020h
        jp dcompr
        org 0024h
        jp enaslt
        org 002Bh
        db 11h, 11h, 0          ; international characters and keyboard; an MSX1
        org 0030h
        jp callf
        org 0038h
        jp keyint
        jp initio
        jp inifnk
        jp disscr
        jp enascr
        jp wrtvdp
        jp rdvrm
        jp wrtvrm
        jp setrd
        jp setwrt
        jp filvrm
        jp ldirmv
        jp ldirvm
        jp chgmod
        jp chgclr
        org 0066h
        retn
        org 0069h
        jp clrspr
        jp initxt
        jp init32
        jp inigrp
        jp inimlt
        jp settxt
        jp sett32
        jp setgrp
        jp setmlt
        jp calpat
        jp calatr
        jp gspsiz
        org 0090h
        jp gicini
        jp wrtpsg
        jp rdpsg
        org 009Ch
        jp chsns
        jp chget
        jp chput
        org 00B7h
        jp breakx
        org 00C0h
        jp beep
        jp cls
        jp posit
        org 00CCh
        jp erafnk
        org 00D2h
        jp totext
        jp gtstck
        jp gttrig
        org 0132h
        jp chgcap
        jp chgsnd
        jp rslreg
        jp wslreg
        jp rdvdp
        jp snsmat
        org 0156h
        jp kilbuf
        org 0162h
