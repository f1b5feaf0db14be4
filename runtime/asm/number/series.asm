; Three terms of a series, for arguments too small for fixed-point work to keep their digits.

variable series_argument 8
variable series_factor 8

; Copies the number hl to series_argument, and points hl there.
routine number_store_argument
        ld de,series_argument
        call number_store
        ld hl,series_argument
        ret

; x + x * y * (b + a * y), where x is series_argument, y is x squared, and a and b are at de.
routine number_odd_series
        push de
        call number_store_argument
        ld d,h
        ld e,l
        call number_multiply
        pop de
; The same with y given by hl.
number_series:
        push de
        ld de,series_factor
        call number_store
        pop de
        push de
        ld hl,series_factor
        call number_multiply
        ex (sp),hl
        ld de,8
        add hl,de
        pop de
        call number_add
        ld de,series_factor
        call number_multiply
        ld de,series_argument
        call number_multiply
        ld de,series_argument
        jp number_add
