//! The rule that answering "always" saves for a shell command.

use super::shell::Command;
use crate::opencode::Version;

const TWO_WORDS: &str = "bazel,brew,bun,cargo,cdk,cf,cmake,composer,consul,crictl,deno,docker,eksctl,firebase,flyctl,git,go,\
    gradle,helm,heroku,hugo,ip,kind,kubectl,kustomize,make,mc,minikube,mongosh,mvn,mysql,ng,npm,nvm,nx,openssl,pip,pipenv,pnpm,\
    podman,poetry,psql,pulumi,pyenv,python,rake,rbenv,redis-cli,rustup,serverless,skaffold,sls,sst,swift,systemctl,terraform,\
    tmux,turbo,ufw,vault,vercel,volta,wp,yarn";
const THREE_WORDS: &str = "aws,az,doctl,gcloud,gh,sfdx,bun run,bun x,cargo add,cargo run,consul kv,deno task,docker builder,\
    docker compose,docker container,docker image,docker network,docker volume,eksctl create,git config,git remote,git stash,\
    ip addr,ip link,ip netns,ip route,kind create,kubectl kustomize,kubectl rollout,mc admin,npm exec,npm init,npm run,npm view,\
    openssl req,openssl x509,pnpm dlx,pnpm exec,pnpm run,podman container,podman image,pulumi stack,terraform workspace,\
    vault auth,vault kv,yarn dlx,yarn run";

/// Only 1.x leaves out repeats.
pub fn patterns(version: Version, commands: &[Command]) -> Vec<String> {
    let each = commands.iter().map(|command| pattern(version, command));
    if version == Version::V1 { each.collect::<indexmap::IndexSet<_>>().into_iter().collect() } else { each.collect() }
}

fn pattern(version: Version, Command { text, words }: &Command) -> String {
    if words.is_empty() {
        // Without a program, it saves the words as far as the first redirection.
        let first = text.find(['<', '>']).unwrap_or(0);
        return text[..text[first..].find(' ').map_or(text.len(), |space| first + space)].to_owned() + " *";
    }
    let starts = |list: &str| {
        list.split(',')
            .any(|prefix| prefix.split(' ').enumerate().all(|(at, word)| words.get(at).is_some_and(|own| own == word)))
    };
    let count = match () {
        () if starts(THREE_WORDS) => 3,
        () if starts(TWO_WORDS) || (version == Version::V2 && starts("npx")) => 2,
        () => 1,
    };
    words[..count.min(words.len())].join(" ") + " *"
}
