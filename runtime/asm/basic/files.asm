; The two files that a cartridge can have: GRP: and CRT:.

most_files equ 15
device_text equ 1
device_graphics equ 2

; For each file: its device, or 0 when closed.
variable file_table most_files + 1
; MAXFILES less one, so that it starts as 1.
variable file_extra 1
; The device that PRINT writes to, or 0.
variable file_current 1

; Points hl at the device of file a, and gives it in a with zf set if it is closed.
routine file_find in(a) out(a, hl, zf) clobbers(f, de) novideo
        ld l,a
        ld a,(file_extra)
        inc a
        cp l
        ld e,error_bad_file_number
        jp c,basic_error
        ld h,0
        ld de,file_table
        add hl,de
        ld a,(hl)
        or a
        ret

; OPEN of the name of b characters at hl as file c. e is 0, or 1 to 3 for INPUT, OUTPUT, APPEND.
routine file_open in(hl, b, c, e) clobbers(af, bc, de, hl) novideo
        push de
        push hl
        ld a,c
        or a
        ld e,error_bad_file_number
        jr z,.fail
        call file_find
        ld e,error_file_already_open
        jr nz,.fail
        pop de
        ex (sp),hl
        ld a,b
        cp 4
        jr c,.bad_name
        bit 0,l
        jr nz,.bad_name
        ld hl,.text
        call .is_named
        ld a,device_text
        jr z,.open
        ld hl,.graphics
        call .is_named
        ld a,device_graphics
        jr nz,.bad_name
.open:  pop hl
        ld (hl),a
        ret
.bad_name:
        ld e,error_bad_file_name
.fail:  jp basic_error

.is_named:
        push de
        ld b,4
.letter:
        ld a,(de)
        cp 'a'
        jr c,.compare
        sub 'a' - 'A'
.compare:
        cp (hl)
        jr nz,.done
        inc hl
        inc de
        djnz .letter
.done:  pop de
        ret
.text:  db "CRT:"
.graphics:
        db "GRP:"

routine file_close in(a) clobbers(af, de, hl) novideo
        call file_find
        ld (hl),0
        ret

; MAXFILES=a
routine file_limit in(a) clobbers(af, b, hl) novideo
        cp most_files + 1
        jp nc,illegal_function_call
        dec a
        ld (file_extra),a
entry file_close_all clobbers(af, b, hl) novideo
        ld hl,file_table
        ld b,most_files + 1
        xor a
        jp fill_bytes

hook basic_reset when file_open
        call file_close_all

; Sends PRINT to file a.
routine file_select in(a) clobbers(af, de, hl) novideo
        call file_find
        ld e,error_file_not_open
        jp z,basic_error
        ld (file_current),a
        ret

routine file_deselect clobbers(hl) novideo
        ld hl,file_current
        ld (hl),0
        ret

hook basic_error when file_select
        call file_deselect

; Prints the b characters at hl, at least one, to the selected file.
routine file_text in(hl, b) clobbers(af, bc, de, hl)
.next:  ld a,(hl)
        inc hl
        push hl
        push bc
        ld hl,file_current
        ld c,(hl)
        ld (hl),0
        push bc
        dec c
        push af
        call z,print_char
        pop af
        call nz,graphics_character
        pop bc
        ld a,c
        ld (file_current),a
        pop bc
        pop hl
        djnz .next
        ret

hook print_text when file_select
        ld a,(file_current)
        or a
        jp nz,file_text

hook print_newline when file_select
        ld hl,line_ending
        ld b,2
        ld a,(file_current)
        or a
        jp nz,file_text

data line_ending
        db 13, 10

hook print_number_text when file_select
        ld a,(file_current)
        or a
        jp nz,file_text

; The interpreter keeps no count for a device, and takes it to be at column 255.
hook print_position when file_select
        ld a,(file_current)
        add a,0FFh
        sbc a,a
        ret c

hook print_comma when file_select
        ld a,(file_current)
        or a
        ld a,b
        jp nz,print_spaces
