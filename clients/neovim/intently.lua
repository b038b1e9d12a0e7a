-- intently for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.
local OUR_FILETYPES = { ibci = true, yaml = true }

local function clipboard_register()
  return vim.fn.has('clipboard') == 1 and '+' or '"'
end

local handlers = {
  ['intently/input'] = function(_, params)
    -- The server's request waits in a coroutine, so this also suits a plugin's asynchronous vim.ui.input.
    local request = coroutine.running()
    vim.schedule(function()
      vim.ui.input({ prompt = params.title .. ': ' .. params.prompt .. ' ', default = params.value }, function(text)
        coroutine.resume(request, text or vim.NIL)
      end)
    end)
    return coroutine.yield()
  end,
  ['intently/readClipboard'] = function()
    return vim.fn.getreg(clipboard_register())
  end,
  ['intently/writeClipboard'] = function(_, params)
    vim.fn.setreg(clipboard_register(), params.text)
    return vim.NIL
  end,
}

-- In other files the server only runs pipelines, so K and completion go back to what they were.
local function restore_keys(ours, buffer)
  local function is_other(client) return client ~= ours end
  if not OUR_FILETYPES[vim.bo[buffer].filetype] and not vim.iter(vim.lsp.get_clients({ bufnr = buffer })):any(is_other) then
    vim.bo[buffer].omnifunc = vim.b[buffer].intently_omnifunc
    for _, map in ipairs(vim.api.nvim_buf_get_keymap(buffer, 'n')) do
      if map.desc == 'vim.lsp.buf.hover()' then vim.keymap.del('n', map.lhs, { buffer = buffer }) end
    end
  end
end

local function attach(buffer)
  vim.b[buffer].intently_omnifunc = vim.bo[buffer].omnifunc
  vim.lsp.start({
    name = 'intently',
    cmd = { 'intently', 'serve' },
    root_dir = vim.fs.root(buffer, '.git') or vim.fn.getcwd(),
    capabilities = { experimental = { intently = { input = true, clipboard = true } } },
    handlers = handlers,
    settings = { intently = vim.g.intently },
    on_attach = restore_keys,
  }, { bufnr = buffer })
end

vim.filetype.add({ extension = { ibci = 'ibci' } })

-- vim.lsp.enable() is not used, because it skips a file that has no filetype, such as a log.
vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile' }, {
  group = vim.api.nvim_create_augroup('intently', {}),
  callback = vim.schedule_wrap(function(event)
    if vim.api.nvim_buf_is_loaded(event.buf) and vim.bo[event.buf].buftype == '' then
      attach(event.buf)
    end
  end),
})
