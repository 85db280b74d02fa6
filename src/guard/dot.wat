;; The dot product of two rows of 32-bit floats, four lanes at a time. JavaScript has no SIMD, and
;; its loop is ten times slower. After an edit, "node scripts/assemble-dot.mjs" writes dot-wasm.ts.
(module
  (import "env" "memory" (memory 0))

  ;; $a and $b are addresses. $bytes is a multiple of 64, and above 0.
  (func (export "dot") (param $a i32) (param $b i32) (param $bytes i32) (result f32)
    (local $sum v128)

    (loop $step
      ;; Four products that wait for no other, so that the processor overlaps them.
      (f32x4.add
        (f32x4.add
          (f32x4.mul (v128.load offset=0 (local.get $a)) (v128.load offset=0 (local.get $b)))
          (f32x4.mul (v128.load offset=16 (local.get $a)) (v128.load offset=16 (local.get $b))))
        (f32x4.add
          (f32x4.mul (v128.load offset=32 (local.get $a)) (v128.load offset=32 (local.get $b)))
          (f32x4.mul (v128.load offset=48 (local.get $a)) (v128.load offset=48 (local.get $b)))))
      (local.set $sum (f32x4.add (local.get $sum)))

      (local.set $a (i32.add (local.get $a) (i32.const 64)))
      (local.set $b (i32.add (local.get $b) (i32.const 64)))
      (local.set $bytes (i32.sub (local.get $bytes) (i32.const 64)))
      (br_if $step (local.get $bytes)))

    (f32.add
      (f32.add (f32x4.extract_lane 0 (local.get $sum)) (f32x4.extract_lane 1 (local.get $sum)))
      (f32.add (f32x4.extract_lane 2 (local.get $sum)) (f32x4.extract_lane 3 (local.get $sum))))))
