# shellcheck shell=bash
# Bash completion. Commands, flags and operators come from the tool itself, so they stay current.
_opgauge() {
  local tool=$1 word=$2 previous=$3 choices
  case $previous in
    --op) choices="all tuned $("$tool" ops | awk 'NR > 1 && /^[a-z]/ { print $1 }')" ;;
    --backend) choices='cpu cuda ascend torch' ;;
    --mode) choices='check time both' ;;
    --cache) choices='cold warm' ;;
    --gate) choices='auto on off' ;;
    --layout) choices='contiguous transposed strided offset' ;;
    --tolerance) choices='formula strict torch vendor-v1 vendor-v2 vendor-v3' ;;
    --format)
      choices='table csv json'
      [[ ! ${COMP_WORDS[1]} =~ ^(compare|fleet)$ ]] || choices+=' markdown html'
      ;;
    *)
      if ((COMP_CWORD == 1)); then
        choices=$("$tool" --help | awk 'tolower($0) ~ /^subcommands/, /^$/ { if (/^  [a-z]/) print $1 }')
      elif [[ $word == -* ]]; then
        choices=$("$tool" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oP '^ {2,12}(-h, *)?\K--[a-z-]+')
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}
complete -o default -F _opgauge opgauge
