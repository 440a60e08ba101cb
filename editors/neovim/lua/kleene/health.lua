-- :checkhealth kleene
local M = {}

function M.check()
  vim.health.start('kleene')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end

  local command = vim.lsp.config.kleene.cmd[1]
  if vim.fn.executable(command) == 0 then
    return vim.health.error(
      ('`%s` was not found'):format(command),
      "Put it on PATH, or call vim.lsp.config('kleene', { cmd = { '/path/to/kleene', 'lsp' } })"
    )
  end
  local result = vim.system({ command, '--version' }, { text = true }):wait(5000)
  if result.code ~= 0 then
    return vim.health.error(('`%s --version` failed: %s'):format(command, result.stderr))
  end
  vim.health.ok(('%s, at %s'):format(vim.trim(result.stdout), vim.fn.exepath(command)))

  local clients = vim.lsp.get_clients({ name = 'kleene' })
  for _, client in ipairs(clients) do
    vim.health.ok('running in ' .. (client.root_dir or 'no workspace folder'))
  end
  if #clients == 0 then
    vim.health.info("not running: call vim.lsp.enable('kleene'), then open a YAML or Markdown file")
  end
end

return M
