; BASIC's state lives where the BIOS keeps it, so that PEEK, POKE and BIOS calls see it.
; The names in the comments are the BIOS's.

font_pointer equ 0004h
bios_keyboard equ 002Ch                 ; low nibble: 0 for the Japanese layout

screen_0_width equ 0F3AEh               ; LINL40, followed by LINL32
console_width equ 0F3B0h                ; LINLEN
console_rows equ 0F3B1h                 ; CRTCNT
table_bases equ 0F3B3h                  ; TXTNAM: five words for each mode, as BASE numbers them
screen_1_colours equ 0F3BFh             ; T32COL
key_clicks equ 0F3DBh                   ; CLIKSW
cursor_row equ 0F3DCh                   ; CSRY: as a word, the row in l and the column in h
cursor_column equ 0F3DDh                ; CSRX
key_row_shown equ 0F3DEh                ; CNSDFG: 0 or -1
saved_registers equ 0F3DFh              ; RG0SAV
saved_status equ 0F3E7h                 ; STATFL
triggers_before equ 0F3E8h              ; TRGFLG
basic_foreground equ 0F3E9h             ; FORCLR
basic_background equ 0F3EAh             ; BAKCLR
basic_border equ 0F3EBh                 ; BDRCLR
basic_ink equ 0F3F2h                    ; ATRBYT
key_repeat_wait equ 0F3F7h              ; REPCNT
key_put_pointer equ 0F3F8h              ; PUTPNT
key_get_pointer equ 0F3FAh              ; GETPNT
basic_error_code equ 0F414h             ; ERRFLG
basic_line equ 0F41Ch                   ; CURLIN
input_buffer equ 0F55Eh                 ; BUF
usr_type equ 0F663h                     ; VALTYP
usr_value equ 0F7F6h                    ; DAC
function_key_texts equ 0F87Fh           ; FNKSTR: ten of 16 bytes
font_slot equ 0F91Fh                    ; CGPNT
font_address equ 0F920h
name_table equ 0F922h                   ; NAMBAS
font_table equ 0F924h                   ; CGPBAS
sprite_pattern_table equ 0F926h         ; PATBAS
sprite_attribute_table equ 0F928h       ; ATRBAS
row_endings equ 0FBB2h                  ; LINTTB: 0 for a row that runs on into the next
input_start equ 0FBCAh                  ; FSTPOS
under_cursor equ 0FBCCh                 ; CURSAV
key_row_shift equ 0FBCDh                ; FNKSWI
trap_pending equ 0FBD8h                 ; ONGSBF
keys_before equ 0FBDAh                  ; OLDKEY
keys_now equ 0FBE5h                     ; NEWKEY
key_buffer equ 0FBF0h                   ; KEYBUF
row_buffer equ 0FC18h                   ; LINWRK: 40 bytes
trap_table equ 0FC4Ch                   ; TRPTBL
interval_period equ 0FCA0h              ; INTVAL
interval_left equ 0FCA2h                ; INTCNT
graphic_prefix equ 0FCA6h               ; GRPHED
escape_state equ 0FCA7h                 ; ESCCNT
input_inserts equ 0FCA8h                ; INSFLG
cursor_always equ 0FCA9h                ; CSRSW
cursor_is_underline equ 0FCAAh          ; CSTYLE
caps_lock equ 0FCABh                    ; CAPST
screen_mode equ 0FCAFh                  ; SCRMOD
last_text_mode equ 0FCB0h               ; OLDSCR
graphics_x equ 0FCB7h                   ; GRPACX
graphics_y equ 0FCB9h                   ; GRPACY
draw_flags equ 0FCBBh                   ; DRWFLG
draw_scale equ 0FCBCh                   ; DRWSCL
draw_angle equ 0FCBDh                   ; DRWANG
interrupt_hook equ 0FD9Ah               ; H.KEYI
timer_hook equ 0FD9Fh                   ; H.TIMI

; JIFFY. It is a section so that only a program that reads it pays for counting.
variable basic_time 2 at 0FC9Eh
