-- Drives hlolsp, which $SERVER names, from Neovim 0.7 or later. editors.py describes the files.
local function wait_for(what, condition)
  assert(vim.wait(20000, condition, 10), 'timed out waiting for ' .. what)
end

local function same(actual, expected)
  assert(actual == expected, vim.inspect(actual) .. ' is not ' .. vim.inspect(expected))
end

local client
local function open(name)
  vim.cmd('edit ' .. vim.fn.fnameescape(name))
  local config = { cmd = { vim.env.SERVER }, root_dir = vim.fn.getcwd(), name = 'hlolsp' }
  client = client or (vim.lsp.start or vim.lsp.start_client)(config)
  vim.lsp.buf_attach_client(0, client)
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), 'nx', false)
end

-- Waits until the buffer's one diagnostic underlines `word`, and puts the cursor there.
local function see_error(word)
  local found
  wait_for('an error on ' .. word, function()
    local all = vim.diagnostic.get(0)
    found = #all == 1 and all[1]
    return found and vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col) == word
  end)
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  return found.message
end

local function see_no_error()
  wait_for('the error to clear', function() return #vim.diagnostic.get(0) == 0 end)
end

-- Opens the menu of code actions, types `keys` while it is open, and chooses the first.
local function fix(keys)
  local choose
  vim.ui.select = function(items, _, on_choice)
    choose = function() on_choice(items[1], 1) end
  end
  vim.lsp.buf.code_action()
  wait_for('the menu', function() return choose ~= nil end)
  press(keys)
  vim.wait(500) -- a person's pause, in which Neovim sends the change
  choose()
end

local function main()
  local start = '%b = negate(%a), metadata="é📦東", '
  open('typed.hlo')
  assert(see_error('%a'):find('unused parameter'))
  press('Go' .. start .. 'sharidng={x}<Esc>')
  assert(see_error('sharidng'):find("did you mean 'sharding'", 1, true))
  fix('')
  same(vim.fn.getline('$'), start .. 'sharding={x}')
  see_no_error()

  press('Go%c = negat(%b)<Esc>')
  see_error('negat')
  fix('I  <Esc>')
  same(vim.fn.getline('$'), '  %c = negat(%b)')
  see_error('negat')
  fix('')
  same(vim.fn.getline('$'), '  %c = negate(%b)')
  see_no_error()

  open('saved.hlo')
  see_error('negat')
  fix('I  <Esc>')
  same(vim.fn.getline('$'), '  %b = negat(%a)')

  open('includer.hlo')
  assert(see_error('"saved.hlo"'):find("saved.hlo:2:6: unknown operation 'negat'", 1, true))

  -- Saving the included file clears the error in its includer.
  local includer = vim.api.nvim_get_current_buf()
  vim.cmd('split saved.hlo')
  see_error('negat')
  fix('')
  vim.cmd('write')
  wait_for('the includer to clear', function() return #vim.diagnostic.get(includer) == 0 end)
end

local is_right, failure = xpcall(main, debug.traceback)
if not is_right then
  io.stderr:write(failure, '\n', vim.inspect(vim.diagnostic.get(0)), '\n')
end
vim.cmd(is_right and 'qall!' or 'cquit!')
