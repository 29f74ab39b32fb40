
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'ocdoctor' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'ocdoctor'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'ocdoctor' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('check', 'check', [CompletionResultType]::ParameterValue, 'Diagnose the setup, and probe what it depends on')
            [CompletionResult]::new('explain', 'explain', [CompletionResultType]::ParameterValue, 'Trace one permission decision, or show what each agent may do')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show the effective config, each value with its file and line')
            [CompletionResult]::new('diff', 'diff', [CompletionResultType]::ParameterValue, 'Show what a change to the config newly allows or denies')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Set opencode up, step by step')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Add one thing: models, a permission, a skill, an MCP server, the hook and more')
            [CompletionResult]::new('migrate', 'migrate', [CompletionResultType]::ParameterValue, 'Rewrite a 1.x setup for 2.x, and show that it still means the same')
            [CompletionResult]::new('rule', 'rule', [CompletionResultType]::ParameterValue, 'List the rules, or explain one')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print the completion script for a shell')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ocdoctor;check' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'format')
            [CompletionResult]::new('--stdin-filename', '--stdin-filename', [CompletionResultType]::ParameterName, 'The file that standard input stands for [default: opencode.json]')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Start no program, and contact nothing')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Read the repository alone, so that the result is the same on every machine')
            [CompletionResult]::new('--container', '--container', [CompletionResultType]::ParameterName, 'Judge files that will be read inside a container, whose paths and variables are not this machine''s')
            [CompletionResult]::new('--deep', '--deep', [CompletionResultType]::ParameterName, 'Also start MCP servers, send each provider its key, and ask for one completion')
            [CompletionResult]::new('--staged', '--staged', [CompletionResultType]::ParameterName, 'Judge what is staged in git, and report only what the commit brings. Implies --project')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 on warnings too')
            [CompletionResult]::new('--report', '--report', [CompletionResultType]::ParameterName, 'Print a Markdown summary without secrets, to paste into a request for help')
            [CompletionResult]::new('--fix', '--fix', [CompletionResultType]::ParameterName, 'Mend what can be mended safely')
            [CompletionResult]::new('--unsafe-fixes', '--unsafe-fixes', [CompletionResultType]::ParameterName, 'With --fix, also make fixes that permit more, run something new or send a credential')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ocdoctor;explain' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--tool', '--tool', [CompletionResultType]::ParameterName, 'bash (the default), read, edit, webfetch, skill, task, glob, grep or an MCP tool, in either version''s spelling')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'The agent that makes the call [default: the configured default agent]')
            [CompletionResult]::new('--shell', '--shell', [CompletionResultType]::ParameterName, 'The shell that opencode uses, such as bash, sh or pwsh')
            [CompletionResult]::new('--expect', '--expect', [CompletionResultType]::ParameterName, 'Exit 1 unless this is the decision')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'format')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Read the repository alone, so that the result is the same on every machine')
            [CompletionResult]::new('--container', '--container', [CompletionResultType]::ParameterName, 'Judge files that will be read inside a container, whose paths and variables are not this machine''s')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;show' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'format')
            [CompletionResult]::new('--reveal', '--reveal', [CompletionResultType]::ParameterName, 'Print secrets, and the values of {env:} and {file:}')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Read the repository alone, so that the result is the same on every machine')
            [CompletionResult]::new('--container', '--container', [CompletionResultType]::ParameterName, 'Judge files that will be read inside a container, whose paths and variables are not this machine''s')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;diff' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'format')
            [CompletionResult]::new('--versions', '--versions', [CompletionResultType]::ParameterName, 'Compare opencode 1.x with 2.x on the same files')
            [CompletionResult]::new('--no-new-access', '--no-new-access', [CompletionResultType]::ParameterName, 'Exit 1 if anything became more permitted')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Read the repository alone, so that the result is the same on every machine')
            [CompletionResult]::new('--container', '--container', [CompletionResultType]::ParameterName, 'Judge files that will be read inside a container, whose paths and variables are not this machine''s')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;init' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'ollama, a hosted provider such as anthropic, a name for the server at --base-url, or none [default: ollama]')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'The default model [default: the most suitable one that the server has]')
            [CompletionResult]::new('--base-url', '--base-url', [CompletionResultType]::ParameterName, 'The address of an OpenAI-compatible server')
            [CompletionResult]::new('--key-env', '--key-env', [CompletionResultType]::ParameterName, 'The variable that holds the provider''s key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'The file that holds the provider''s key')
            [CompletionResult]::new('--preset', '--preset', [CompletionResultType]::ParameterName, 'The permission rules [default: careful]')
            [CompletionResult]::new('--instructions', '--instructions', [CompletionResultType]::ParameterName, 'A further file or glob that the model always reads')
            [CompletionResult]::new('--skill', '--skill', [CompletionResultType]::ParameterName, 'Add a first skill')
            [CompletionResult]::new('--github', '--github', [CompletionResultType]::ParameterName, 'How the agent reaches GitHub')
            [CompletionResult]::new('--no-variant', '--no-variant', [CompletionResultType]::ParameterName, 'Do not create a 32k variant of an Ollama model whose context is short')
            [CompletionResult]::new('--local-only', '--local-only', [CompletionResultType]::ParameterName, 'Keep everything on this machine: only local providers, and no sharing')
            [CompletionResult]::new('--no-agents-md', '--no-agents-md', [CompletionResultType]::ParameterName, 'Do not write AGENTS.md')
            [CompletionResult]::new('--container', '--container', [CompletionResultType]::ParameterName, 'Add a Dockerfile that confines the agent to this project')
            [CompletionResult]::new('--hook', '--hook', [CompletionResultType]::ParameterName, 'Add the pre-commit hook')
            [CompletionResult]::new('--no-fix', '--no-fix', [CompletionResultType]::ParameterName, 'Do not mend an existing setup')
            [CompletionResult]::new('--unsafe-fixes', '--unsafe-fixes', [CompletionResultType]::ParameterName, 'Also make fixes that permit more, run something new or send a credential')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ocdoctor;add' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('config', 'config', [CompletionResultType]::ParameterValue, 'The config file, with a preset of permissions')
            [CompletionResult]::new('agents-md', 'agents-md', [CompletionResultType]::ParameterValue, 'AGENTS.md, with the project''s build and test commands')
            [CompletionResult]::new('models', 'models', [CompletionResultType]::ParameterValue, 'Bring a provider''s models in line with its server (global by default)')
            [CompletionResult]::new('skill', 'skill', [CompletionResultType]::ParameterValue, 'A skill in .agents/skills')
            [CompletionResult]::new('agent', 'agent', [CompletionResultType]::ParameterValue, 'A markdown agent')
            [CompletionResult]::new('command', 'command', [CompletionResultType]::ParameterValue, 'A slash command')
            [CompletionResult]::new('plugin', 'plugin', [CompletionResultType]::ParameterValue, 'A local plugin, for the assumed version of opencode')
            [CompletionResult]::new('mcp', 'mcp', [CompletionResultType]::ParameterValue, 'An MCP server. The name `github` needs nothing more')
            [CompletionResult]::new('permission', 'permission', [CompletionResultType]::ParameterValue, 'A rule, placed where it takes effect without undoing others')
            [CompletionResult]::new('container', 'container', [CompletionResultType]::ParameterValue, 'A Dockerfile that confines the agent to this project')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'A pre-commit hook that runs `ocdoctor check --staged`')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ocdoctor;add;config' {
            [CompletionResult]::new('--preset', '--preset', [CompletionResultType]::ParameterName, '[default: careful, unless other files have rules]')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ocdoctor;add;agents-md' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;add;models' {
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, '[default: Ollama]')
            [CompletionResult]::new('--base-url', '--base-url', [CompletionResultType]::ParameterName, 'The server''s address, for a provider that is not in the config yet')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--variants', '--variants', [CompletionResultType]::ParameterName, 'Create a 32k variant of each Ollama model whose context is short or unknown')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;add;skill' {
            [CompletionResult]::new('--description', '--description', [CompletionResultType]::ParameterName, 'What it is for, and when to use it')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;add;agent' {
            [CompletionResult]::new('--description', '--description', [CompletionResultType]::ParameterName, 'What it is for, and when to use it')
            [CompletionResult]::new('--mode', '--mode', [CompletionResultType]::ParameterName, 'mode')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;add;command' {
            [CompletionResult]::new('--description', '--description', [CompletionResultType]::ParameterName, 'What it is for, and when to use it')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;add;plugin' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;add;mcp' {
            [CompletionResult]::new('--url', '--url', [CompletionResultType]::ParameterName, 'The address of a remote server')
            [CompletionResult]::new('--token-env', '--token-env', [CompletionResultType]::ParameterName, 'The variable that holds a remote server''s token')
            [CompletionResult]::new('--env', '--env', [CompletionResultType]::ParameterName, 'A variable to hand on to a local server')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;add;permission' {
            [CompletionResult]::new('--tool', '--tool', [CompletionResultType]::ParameterName, '[default: bash]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Only for this agent')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;add;container' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;add;hook' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;add;help' {
            [CompletionResult]::new('config', 'config', [CompletionResultType]::ParameterValue, 'The config file, with a preset of permissions')
            [CompletionResult]::new('agents-md', 'agents-md', [CompletionResultType]::ParameterValue, 'AGENTS.md, with the project''s build and test commands')
            [CompletionResult]::new('models', 'models', [CompletionResultType]::ParameterValue, 'Bring a provider''s models in line with its server (global by default)')
            [CompletionResult]::new('skill', 'skill', [CompletionResultType]::ParameterValue, 'A skill in .agents/skills')
            [CompletionResult]::new('agent', 'agent', [CompletionResultType]::ParameterValue, 'A markdown agent')
            [CompletionResult]::new('command', 'command', [CompletionResultType]::ParameterValue, 'A slash command')
            [CompletionResult]::new('plugin', 'plugin', [CompletionResultType]::ParameterValue, 'A local plugin, for the assumed version of opencode')
            [CompletionResult]::new('mcp', 'mcp', [CompletionResultType]::ParameterValue, 'An MCP server. The name `github` needs nothing more')
            [CompletionResult]::new('permission', 'permission', [CompletionResultType]::ParameterValue, 'A rule, placed where it takes effect without undoing others')
            [CompletionResult]::new('container', 'container', [CompletionResultType]::ParameterValue, 'A Dockerfile that confines the agent to this project')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'A pre-commit hook that runs `ocdoctor check --staged`')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ocdoctor;add;help;config' {
            break
        }
        'ocdoctor;add;help;agents-md' {
            break
        }
        'ocdoctor;add;help;models' {
            break
        }
        'ocdoctor;add;help;skill' {
            break
        }
        'ocdoctor;add;help;agent' {
            break
        }
        'ocdoctor;add;help;command' {
            break
        }
        'ocdoctor;add;help;plugin' {
            break
        }
        'ocdoctor;add;help;mcp' {
            break
        }
        'ocdoctor;add;help;permission' {
            break
        }
        'ocdoctor;add;help;container' {
            break
        }
        'ocdoctor;add;help;hook' {
            break
        }
        'ocdoctor;add;help;help' {
            break
        }
        'ocdoctor;migrate' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'format')
            [CompletionResult]::new('--keep-1x', '--keep-1x', [CompletionResultType]::ParameterName, 'Make only the smallest edits, in the spelling that both versions read')
            [CompletionResult]::new('--global', '--global', [CompletionResultType]::ParameterName, 'Write your own files, which apply to every project')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Write the files of this project')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Take the defaults, and do not ask')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the changes, and write nothing')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;rule' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'format')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;completions' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--opencode', '--opencode', [CompletionResultType]::ParameterName, 'The major version of opencode to assume')
            [CompletionResult]::new('--config-dir', '--config-dir', [CompletionResultType]::ParameterName, 'Use DIR in place of opencode''s global folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ocdoctor;help' {
            [CompletionResult]::new('check', 'check', [CompletionResultType]::ParameterValue, 'Diagnose the setup, and probe what it depends on')
            [CompletionResult]::new('explain', 'explain', [CompletionResultType]::ParameterValue, 'Trace one permission decision, or show what each agent may do')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show the effective config, each value with its file and line')
            [CompletionResult]::new('diff', 'diff', [CompletionResultType]::ParameterValue, 'Show what a change to the config newly allows or denies')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Set opencode up, step by step')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Add one thing: models, a permission, a skill, an MCP server, the hook and more')
            [CompletionResult]::new('migrate', 'migrate', [CompletionResultType]::ParameterValue, 'Rewrite a 1.x setup for 2.x, and show that it still means the same')
            [CompletionResult]::new('rule', 'rule', [CompletionResultType]::ParameterValue, 'List the rules, or explain one')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print the completion script for a shell')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ocdoctor;help;check' {
            break
        }
        'ocdoctor;help;explain' {
            break
        }
        'ocdoctor;help;show' {
            break
        }
        'ocdoctor;help;diff' {
            break
        }
        'ocdoctor;help;init' {
            break
        }
        'ocdoctor;help;add' {
            break
        }
        'ocdoctor;help;migrate' {
            break
        }
        'ocdoctor;help;rule' {
            break
        }
        'ocdoctor;help;completions' {
            break
        }
        'ocdoctor;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
