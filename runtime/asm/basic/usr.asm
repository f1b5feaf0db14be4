; USR, and the interrupt hooks that a program's own machine code may take.

type_integer equ 2
type_string equ 3
type_double equ 8

; Each of these calls de with an argument, as the interpreter does.
routine usr_text in(hl, de) out(hl)
        ld a,type_string
        call usr_call
        ret z
        jp type_mismatch

; The number hl, of a bytes.
routine usr_decimal in(hl, de, a) out(hl)
        push de
        push af
        call number_as_decimal
        ld de,usr_value
        ld bc,8
        ldir
        pop af
        pop de
        ld hl,(usr_value + 2)
        jp usr_integer.call

routine usr_integer in(hl, de) out(hl)
        ld a,type_integer
.call:  call usr_call
        jp z,type_mismatch
        jp c,number_from_integer
        ld hl,0
        cp type_double
        jr z,.whole
        ld (usr_value + 4),hl
        ld (usr_value + 6),hl
.whole: ld a,(usr_value)
        or a
        jp z,number_from_integer        ; a zero's digits mean nothing to the interpreter
        ld hl,usr_value
        jp number_load

; Passes the word hl, of type a. Gives the same two back, with zf for a string or cf for an integer.
routine usr_call in(hl, de, a) out(hl, a, zf, cf)
        ld (usr_type),a
        ld (usr_value + 2),hl
        call usr_target
        call .enter
        ei
        ld hl,(usr_value + 2)
        ld a,(usr_type)
        cp type_string
        ret
.enter: push de
        ld hl,usr_value
        ld de,(usr_value + 2)
        ld a,(usr_type)
        ret

; PEEK and POKE, where the compiler cannot tell what they reach.
routine memory_peek in(hl) out(a) clobbers() novideo
        ld a,(hl)
        ret

routine memory_poke in(hl, a) clobbers() novideo
        ld (hl),a
        ret

; INP and OUT, where the port may be the VDP's.
routine port_read in(c) out(a) clobbers(f)
        in a,(c)
        ret

routine port_write in(c, a) clobbers()
        out (c),a
        ret

; BLOAD ,S: sends bc bytes of the file that far_seek found to VRAM at hl.
routine file_to_video in(hl, bc) clobbers(af, bc, de, hl)
        ld a,h
        and 3Fh
        ld h,a
        call vram_seek_write
        jp far_send

; Replaces in de a BIOS entry that C-BIOS lacks, or that must reach this runtime's own state.
routine usr_target in(de) out(de) clobbers(af, c, hl) novideo
        ld a,d
        or e
        ld hl,usr_restart
        jr z,.found
        ld hl,.first_page
        ld a,d
        or a
        jr z,.search
        dec a
        ret nz
        ld hl,.second_page
.search:
        ld a,e
        call table_search
        ret z
.found: ex de,hl
        ret
.first_page:
        db 3Bh                          ; INITIO
        dw sound_reset
        db 3Eh                          ; INIFNK
        dw function_keys_reset
        db 6Ch                          ; INITXT
        dw basic_screen_0
        db 6Fh                          ; INIT32
        dw basic_screen_1
        db 72h                          ; INIGRP
        dw basic_screen_2
        db 75h                          ; INIMLT
        dw basic_screen_3
        db 90h                          ; GICINI
        dw sound_reset
        db 9Fh                          ; CHGET
        dw key_wait
        db 0C0h                         ; BEEP
        dw beep
        db 0C3h                         ; CLS
        dw basic_cls
        db 0C9h                         ; FNKSB
        dw key_row_draw
        db 0CCh                         ; ERAFNK
        dw key_row_off
        db 0CFh                         ; DSPFNK
        dw key_row_on
        db 0D2h                         ; TOTEXT
        dw basic_text_mode
        db 0
.second_page:
        db 56h                          ; KILBUF
        dw key_flush
        db 0

routine usr_restart noreturn
        di
        im 1
        rst 0

        if basic_peeks
opcode_ret equ 0C9h

; Another cartridge may have taken the hooks, but its work area is now this program's RAM.
hook boot when basic_start
        ld hl,interrupt_hook
        ld b,10
        ld a,opcode_ret
        call fill_bytes

hook frame when basic_start order 2
        ld a,(interrupt_hook)
        cp opcode_ret
        jr nz,.taken
        ld a,(timer_hook)
        cp opcode_ret
.taken: call nz,run_hooks

; Calls both hooks, which may change any register.
routine run_hooks clobbers(af)
        push hl
        push de
        push bc
        exx
        ex af,af'
        push hl
        push de
        push bc
        push af
        push ix
        push iy
        call interrupt_hook
        ld a,(saved_status)
        call timer_hook
        di
        pop iy
        pop ix
        pop af
        pop bc
        pop de
        pop hl
        ex af,af'
        exx
        pop bc
        pop de
        pop hl
        ret
        endif
