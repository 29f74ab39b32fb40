# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_ocdoctor_global_optspecs
    string join \n C= opencode= config-dir= color= h/help V/version
end

function __fish_ocdoctor_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_ocdoctor_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_ocdoctor_using_subcommand
    set -l cmd (__fish_ocdoctor_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -s V -l version -d 'Print version'
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -f -a "check" -d 'Diagnose the setup, and probe what it depends on'
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -f -a "explain" -d 'Trace one permission decision, or show what each agent may do'
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -f -a "show" -d 'Show the effective config, each value with its file and line'
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -f -a "diff" -d 'Show what a change to the config newly allows or denies'
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -f -a "init" -d 'Set opencode up, step by step'
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -f -a "add" -d 'Add one thing: models, a permission, a skill, an MCP server, the hook and more'
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -f -a "migrate" -d 'Rewrite a 1.x setup for 2.x, and show that it still means the same'
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -f -a "rule" -d 'List the rules, or explain one'
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -f -a "completions" -d 'Print the completion script for a shell'
complete -c ocdoctor -n "__fish_ocdoctor_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l format -r -f -a "text\t''
json\t''
short\t'One `path:line:column` line for each finding'
github\t'Annotations for GitHub Actions'
sarif\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l stdin-filename -d 'The file that standard input stands for [default: opencode.json]' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l offline -d 'Start no program, and contact nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l project -d 'Read the repository alone, so that the result is the same on every machine'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l container -d 'Judge files that will be read inside a container, whose paths and variables are not this machine\'s'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l deep -d 'Also start MCP servers, send each provider its key, and ask for one completion'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l staged -d 'Judge what is staged in git, and report only what the commit brings. Implies --project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l strict -d 'Exit 1 on warnings too'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l report -d 'Print a Markdown summary without secrets, to paste into a request for help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l fix -d 'Mend what can be mended safely'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l unsafe-fixes -d 'With --fix, also make fixes that permit more, run something new or send a credential'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -l tool -d 'bash (the default), read, edit, webfetch, skill, task, glob, grep or an MCP tool, in either version\'s spelling' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -l agent -d 'The agent that makes the call [default: the configured default agent]' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -l shell -d 'The shell that opencode uses, such as bash, sh or pwsh' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -l expect -d 'Exit 1 unless this is the decision' -r -f -a "allow\t''
ask\t''
deny\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -l format -r -f -a "text\t''
json\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -l project -d 'Read the repository alone, so that the result is the same on every machine'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -l container -d 'Judge files that will be read inside a container, whose paths and variables are not this machine\'s'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand explain" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand show" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand show" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand show" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand show" -l format -r -f -a "text\t''
json\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand show" -l reveal -d 'Print secrets, and the values of {env:} and {file:}'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand show" -l project -d 'Read the repository alone, so that the result is the same on every machine'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand show" -l container -d 'Judge files that will be read inside a container, whose paths and variables are not this machine\'s'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand show" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand diff" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand diff" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand diff" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand diff" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand diff" -l format -r -f -a "text\t''
json\t''
markdown\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand diff" -l versions -d 'Compare opencode 1.x with 2.x on the same files'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand diff" -l no-new-access -d 'Exit 1 if anything became more permitted'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand diff" -l project -d 'Read the repository alone, so that the result is the same on every machine'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand diff" -l container -d 'Judge files that will be read inside a container, whose paths and variables are not this machine\'s'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand diff" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l provider -d 'ollama, a hosted provider such as anthropic, a name for the server at --base-url, or none [default: ollama]' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l model -d 'The default model [default: the most suitable one that the server has]' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l base-url -d 'The address of an OpenAI-compatible server' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l key-env -d 'The variable that holds the provider\'s key' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l key-file -d 'The file that holds the provider\'s key' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l preset -d 'The permission rules [default: careful]' -r -f -a "careful\t'Ask, but allow reading, everyday git and the project\'s tests. Deny force pushes, rm -rf and .env'
course\t'What courses prescribe: ask, allow git, deny rm'
read-only\t'For unattended reviews: no edits, no shell and no asks'
none\t'Write no rules'"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l instructions -d 'A further file or glob that the model always reads' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l skill -d 'Add a first skill' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l github -d 'How the agent reaches GitHub' -r -f -a "gh\t'Allow the gh commands that only read'
mcp\t'Add GitHub\'s MCP server'"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l no-variant -d 'Do not create a 32k variant of an Ollama model whose context is short'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l local-only -d 'Keep everything on this machine: only local providers, and no sharing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l no-agents-md -d 'Do not write AGENTS.md'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l container -d 'Add a Dockerfile that confines the agent to this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l hook -d 'Add the pre-commit hook'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l no-fix -d 'Do not mend an existing setup'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l unsafe-fixes -d 'Also make fixes that permit more, run something new or send a credential'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand init" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "config" -d 'The config file, with a preset of permissions'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "agents-md" -d 'AGENTS.md, with the project\'s build and test commands'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "models" -d 'Bring a provider\'s models in line with its server (global by default)'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "skill" -d 'A skill in .agents/skills'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "agent" -d 'A markdown agent'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "command" -d 'A slash command'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "plugin" -d 'A local plugin, for the assumed version of opencode'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "mcp" -d 'An MCP server. The name `github` needs nothing more'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "permission" -d 'A rule, placed where it takes effect without undoing others'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "container" -d 'A Dockerfile that confines the agent to this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "hook" -d 'A pre-commit hook that runs `ocdoctor check --staged`'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and not __fish_seen_subcommand_from config agents-md models skill agent command plugin mcp permission container hook help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from config" -l preset -d '[default: careful, unless other files have rules]' -r -f -a "careful\t'Ask, but allow reading, everyday git and the project\'s tests. Deny force pushes, rm -rf and .env'
course\t'What courses prescribe: ask, allow git, deny rm'
read-only\t'For unattended reviews: no edits, no shell and no asks'
none\t'Write no rules'"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from config" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from config" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from config" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from config" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from config" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from config" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from config" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from config" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from config" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agents-md" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agents-md" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agents-md" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agents-md" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agents-md" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agents-md" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agents-md" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agents-md" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agents-md" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -l provider -d '[default: Ollama]' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -l base-url -d 'The server\'s address, for a provider that is not in the config yet' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -l variants -d 'Create a 32k variant of each Ollama model whose context is short or unknown'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from models" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from skill" -l description -d 'What it is for, and when to use it' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from skill" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from skill" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from skill" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from skill" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from skill" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from skill" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from skill" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from skill" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from skill" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agent" -l description -d 'What it is for, and when to use it' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agent" -l mode -r -f -a "primary\t''
subagent\t''
all\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agent" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agent" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agent" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agent" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agent" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agent" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agent" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agent" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from agent" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from command" -l description -d 'What it is for, and when to use it' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from command" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from command" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from command" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from command" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from command" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from command" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from command" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from command" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from command" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from plugin" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from plugin" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from plugin" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from plugin" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from plugin" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from plugin" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from plugin" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from plugin" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from plugin" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -l url -d 'The address of a remote server' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -l token-env -d 'The variable that holds a remote server\'s token' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -l env -d 'A variable to hand on to a local server' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from mcp" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from permission" -l tool -d '[default: bash]' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from permission" -l agent -d 'Only for this agent' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from permission" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from permission" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from permission" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from permission" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from permission" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from permission" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from permission" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from permission" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from permission" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from container" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from container" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from container" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from container" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from container" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from container" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from container" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from container" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from container" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from hook" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from hook" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from hook" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from hook" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from hook" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from hook" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from hook" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from hook" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from hook" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "config" -d 'The config file, with a preset of permissions'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "agents-md" -d 'AGENTS.md, with the project\'s build and test commands'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "models" -d 'Bring a provider\'s models in line with its server (global by default)'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "skill" -d 'A skill in .agents/skills'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "agent" -d 'A markdown agent'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "command" -d 'A slash command'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "plugin" -d 'A local plugin, for the assumed version of opencode'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "mcp" -d 'An MCP server. The name `github` needs nothing more'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "permission" -d 'A rule, placed where it takes effect without undoing others'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "container" -d 'A Dockerfile that confines the agent to this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "hook" -d 'A pre-commit hook that runs `ocdoctor check --staged`'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand migrate" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand migrate" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand migrate" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand migrate" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand migrate" -l format -r -f -a "text\t''
json\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand migrate" -l keep-1x -d 'Make only the smallest edits, in the spelling that both versions read'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand migrate" -l global -d 'Write your own files, which apply to every project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand migrate" -l project -d 'Write the files of this project'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand migrate" -s y -l yes -d 'Take the defaults, and do not ask'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand migrate" -l dry-run -d 'Show the changes, and write nothing'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand migrate" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand rule" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand rule" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand rule" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand rule" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand rule" -l format -r -f -a "text\t''
json\t''
markdown\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand rule" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand completions" -s C -d 'Run as if started in DIR' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand completions" -l opencode -d 'The major version of opencode to assume' -r
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand completions" -l config-dir -d 'Use DIR in place of opencode\'s global folder' -r -F
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand completions" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand completions" -s h -l help -d 'Print help'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand help; and not __fish_seen_subcommand_from check explain show diff init add migrate rule completions help" -f -a "check" -d 'Diagnose the setup, and probe what it depends on'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand help; and not __fish_seen_subcommand_from check explain show diff init add migrate rule completions help" -f -a "explain" -d 'Trace one permission decision, or show what each agent may do'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand help; and not __fish_seen_subcommand_from check explain show diff init add migrate rule completions help" -f -a "show" -d 'Show the effective config, each value with its file and line'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand help; and not __fish_seen_subcommand_from check explain show diff init add migrate rule completions help" -f -a "diff" -d 'Show what a change to the config newly allows or denies'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand help; and not __fish_seen_subcommand_from check explain show diff init add migrate rule completions help" -f -a "init" -d 'Set opencode up, step by step'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand help; and not __fish_seen_subcommand_from check explain show diff init add migrate rule completions help" -f -a "add" -d 'Add one thing: models, a permission, a skill, an MCP server, the hook and more'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand help; and not __fish_seen_subcommand_from check explain show diff init add migrate rule completions help" -f -a "migrate" -d 'Rewrite a 1.x setup for 2.x, and show that it still means the same'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand help; and not __fish_seen_subcommand_from check explain show diff init add migrate rule completions help" -f -a "rule" -d 'List the rules, or explain one'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand help; and not __fish_seen_subcommand_from check explain show diff init add migrate rule completions help" -f -a "completions" -d 'Print the completion script for a shell'
complete -c ocdoctor -n "__fish_ocdoctor_using_subcommand help; and not __fish_seen_subcommand_from check explain show diff init add migrate rule completions help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
