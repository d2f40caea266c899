" Jumps to each entry of the quickfix list, and writes where the cursor lands to jumps.json.
let s:jumps = []
for s:index in range(len(getqflist()))
  let s:entry = getqflist()[s:index]
  if s:entry.valid
    execute 'silent cc' s:index + 1
    call add(s:jumps, {'file': bufname(), 'text': s:entry.text,
          \ 'word': strpart(getline('.'), col('.') - 1, 3)})
  endif
endfor
call writefile([json_encode(s:jumps)], 'jumps.json')
qall!
