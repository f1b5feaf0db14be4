; The scanner of BASIC's macro strings, for PLAY and DRAW. ix is a reader throughout.
;
; The compiler lists in `macro_names` the variables that the strings can name, each as a length
; and its text, with a zero after the last. Its function `macro_fetch` evaluates the one that
; `macro_wanted` gives, and hands the value to `macro_give_number` or `macro_give_string`.

reader_left equ 0                       ; characters not read yet
reader_text equ 1
reader_suspended equ 3                  ; the same two, for each string that an X left
reader_nesting equ 15
reader_depth equ reader_suspended + 3 * reader_nesting
reader_size equ reader_depth + 1

macro_longest_name equ 39
macro_is_number equ 2
macro_is_string equ 3

variable macro_reader reader_size
variable macro_name macro_longest_name + 1
variable macro_index 1
; The kind of value fetched, a string's length, and the number or the string's address.
variable macro_value 4

; Points ix at a reader of the b characters at hl.
routine macro_open in(hl, b) clobbers() novideo
        ld ix,macro_reader
; The same with the caller's own reader at ix.
entry macro_begin in(hl, b) clobbers() novideo
        ld (ix+reader_depth),0
macro_read_from:
        ld (ix+reader_left),b
        ld (ix+reader_text),l
        ld (ix+reader_text+1),h
        ret

; Gives the letter of the next command in a, going into and out of X strings, or cf at the end.
routine macro_command out(a, cf) clobbers(af, de, hl) novideo
.next:  call macro_char
        jr z,.ended
        cp 'X'
        scf
        ccf
        ret nz
        push bc
        ld c,macro_is_string
        call macro_variable
        inc (ix+reader_depth)
        ld a,reader_nesting
        cp (ix+reader_depth)
        ld e,7                          ; Out of memory
        jp c,basic_error
        push hl
        push bc
        ld de,reader_depth - 1
        ld bc,-3
        call .ends
        lddr
        pop bc
        pop hl
        call macro_read_from
        pop bc
        jr .next

.ended: ld a,(ix+reader_depth)
        sub 1
        ret c
        ld (ix+reader_depth),a
        push bc
        ld de,0
        ld bc,3
        call .ends
        ldir
        pop bc
        jr .next

; Prepares to move the suspended strings to offset de from bc bytes further on.
.ends:  push ix
        pop hl
        add hl,de
        ld d,h
        ld e,l
        add hl,bc
        ld bc,3 * reader_nesting
        ret

; Gives the next character other than a space, in upper case, or zf at the end of this string.
routine macro_char out(a, zf) clobbers(af) novideo
.next:  ld a,(ix+reader_left)
        or a
        ret z
        dec (ix+reader_left)
        push hl
        ld l,(ix+reader_text)
        ld h,(ix+reader_text+1)
        ld a,(hl)
        pop hl
        inc (ix+reader_text)
        jr z,.next_page
.read:  cp 'a'
        jr c,.upper
        sub 'a' - 'A'
.upper: cp ' '
        ret nz
        jr .next
.next_page:
        inc (ix+reader_text+1)
        jr .read

; Unreads the character that macro_char gave.
routine macro_back clobbers() novideo
        push af
        inc (ix+reader_left)
        ld a,(ix+reader_text)
        dec (ix+reader_text)
        or a
        jr nz,.done
        dec (ix+reader_text+1)
.done:  pop af
        ret

; Gives a command's number in de, or 1 and cf if a letter or the end follows instead.
routine macro_option out(de, cf) clobbers(af, hl) novideo
        ld de,1
        call macro_char
        scf
        ret z
        sub 'A'
        cp 26
        jp c,macro_back
        add a,'A'
        jr .first
; Gives a number in de, and no cf: digits or `=variable;`, after any signs.
entry macro_number out(de) clobbers(af, hl) novideo
        call macro_char
        jp z,illegal_function_call
.first: cp '+'
        jr z,macro_number
        cp '-'
        jr z,.negative
        cp '='
        jr z,.variable
        ld de,0
        jr .given
; Gives in de the value of the digits that follow, 0 if none do, and takes a `;` after them.
entry macro_digits out(de) clobbers(af, hl) novideo
        ld de,0
.digit: call macro_char
        ret z
.given: cp ';'
        ret z
        sub '0'
        cp 10
        jp nc,macro_back
        ld hl,-6554
        add hl,de
        jp c,illegal_function_call
        ld h,d
        ld l,e
        add hl,hl
        add hl,hl
        add hl,de
        add hl,hl
        ld e,a
        ld d,0
        add hl,de
        jp c,illegal_function_call
        ex de,hl
        jr .digit
.negative:
        call macro_number
        xor a
        ld h,a
        ld l,a
        sbc hl,de
        jr .give

.variable:
        push bc
        ld c,macro_is_number
        call macro_variable
        pop bc
.give:  ex de,hl
        or a
        ret

; Reads `name;` and gives that variable, which must be of kind c: hl, and a string's length in b.
routine macro_variable in(c) out(hl, b) novideo
        push bc
        ld hl,macro_name
        ld bc,macro_longest_name * 256 + 256
.copy:  call macro_char
        jr z,.bad
        cp ';'
        jr z,.copied
        ld (hl),a
        inc hl
        inc c
        djnz .copy
.bad:   jp illegal_function_call

.copied:
        ld a,(macro_name)
        sub 'A'
        cp 26
        jr nc,.bad
        ld a,c
        or a
        jr z,.bad
        ld hl,0
        ld (macro_value),hl
        ld (macro_value + 2),hl
        ld hl,macro_index
        ld (hl),0
        ld hl,macro_names
.entry: ld a,(hl)
        or a
        jr z,.fetched
        inc hl
        ld b,a
        cp c
        jr nz,.skip
        ld de,macro_name
.match: ld a,(de)
        cp (hl)
        jr nz,.skip
        inc de
        inc hl
        djnz .match
        push ix
        call macro_fetch
        pop ix
.fetched:
        pop bc
        ld hl,(macro_value)
        ld a,l
        ld b,h
        ld hl,(macro_value + 2)
        or a                            ; a variable that the program never sets is 0 or ""
        ret z
        cp c
        ret z
        ld e,13                         ; Type mismatch
        jp basic_error

.skip:  inc hl
        djnz .skip
        ld a,(macro_index)
        inc a
        ld (macro_index),a
        jr .entry

routine macro_wanted out(a) clobbers() novideo
        ld a,(macro_index)
        ret

routine macro_give_string in(hl, b) clobbers(af) novideo
        ld a,b
        ld (macro_value + 1),a
        ld a,macro_is_string
        jr .give
entry macro_give_number in(hl) clobbers(af) novideo
        ld a,macro_is_number
.give:  ld (macro_value),a
        ld (macro_value + 2),hl
        ret
