; Run-time errors and STOP.

error_out_of_memory equ 7
error_bad_file_number equ 52
error_file_already_open equ 54
error_bad_file_name equ 56
error_file_not_open equ 59

; The handler that ON ERROR chose, or 0; whether it is running; and ERL.
variable error_target 1
variable error_active 1
variable error_line 2

hook basic_reset when error_target
        xor a
        ld (error_target),a
        ld (error_active),a

routine overflow_at in(hl) noreturn
        ld e,6
        jp error_at

; a is the subscript's top byte.
routine signed_subscript_at in(hl, a) noreturn
        rla
        jp c,illegal_call_at
entry subscript_at in(hl) noreturn
        ld e,9
        jp error_at

routine illegal_call_at in(hl) noreturn
        ld e,5
; Raises error e in line hl.
entry error_at in(hl, e) noreturn
        ld (basic_line),hl
        jr basic_error
entry illegal_function_call noreturn
        ld e,5
; Raises error e in the line that `basic_line` holds.
entry basic_error in(e) noreturn
        ld sp,stack_top
        ei
        ld a,e
        ld (basic_error_code),a
        hooks basic_error
        if basic_handles_errors
        ld a,(error_target)
        or a
        jp z,basic_report
        ld hl,error_active
        bit 0,(hl)
        jp nz,basic_report
        inc (hl)
        ld hl,(basic_line)
        ld (error_line),hl
        jp basic_error_handler
        else
        jp basic_report
        endif

; ON ERROR GOTO 0, in a handler.
routine error_give_up noreturn
        ld hl,(error_line)
        ld (basic_line),hl
        jp basic_report

; Shows the message of `basic_error_code` and ends the program.
routine basic_report noreturn
        ld a,(basic_error_code)
        cp 26
        jr c,.known
        sub 50 - 26                     ; the file errors, 50 to 59, follow in the list
        cp 26
        jr c,.unknown
        cp 36
        jr c,.known
.unknown:
        ld a,23
.known: ld hl,error_messages
        ld b,0
.skip:  ld c,(hl)
        inc hl
        add hl,bc
        dec a
        jr nz,.skip
        jr .show

; STOP
entry basic_stop noreturn
        ld hl,error_messages
.show:  push hl
        hooks basic_report
        call basic_text_mode
        ld a,(cursor_column)
        dec a
        call nz,console_newline
        pop hl
        call .counted
        ld hl,.in
        call .counted
        ld hl,(basic_line)
        call unsigned_text
        call console_plain_text
        call console_newline
        jp basic_end

.counted:
        ld b,(hl)
        inc hl
        jp console_plain_text
.in:    db 4, " in "

hook basic_report when sound_reset
        call beep

; Each is a length and a text. STOP's comes first, then those of codes 1 to 25 and 50 to 59.
data error_messages
        db 5, "Break"
        db 16, "NEXT without FOR"
        db 12, "Syntax error"
        db 20, "RETURN without GOSUB"
        db 11, "Out of DATA"
        db 21, "Illegal function call"
        db 8, "Overflow"
        db 13, "Out of memory"
        db 21, "Undefined line number"
        db 22, "Subscript out of range"
        db 19, "Redimensioned array"
        db 16, "Division by zero"
        db 14, "Illegal direct"
        db 13, "Type mismatch"
        db 19, "Out of string space"
        db 15, "String too long"
        db 26, "String formula too complex"
        db 14, "Can't CONTINUE"
        db 23, "Undefined user function"
        db 16, "Device I/O error"
        db 12, "Verify error"
        db 9, "No RESUME"
        db 20, "RESUME without error"
        db 17, "Unprintable error"
        db 15, "Missing operand"
        db 20, "Line buffer overflow"
        db 14, "FIELD overflow"
        db 14, "Internal error"
        db 15, "Bad file number"
        db 14, "File not found"
        db 17, "File already open"
        db 14, "Input past end"
        db 13, "Bad file name"
        db 24, "Direct statement in file"
        db 19, "Sequential I/O only"
        db 13, "File not OPEN"
