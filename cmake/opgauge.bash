# shellcheck shell=bash
# Bash completion. Commands, flags, operators, dtypes and keys come from the tool itself, so they
# stay current.
_opgauge() {
  local tool=$1 word=$2 previous=$3 choices
  # Bash splits --op=sinc and --set dtype=fp16 at the equals sign.
  local at=$((COMP_CWORD - 1))
  [[ ${COMP_WORDS[at + 1]-} == = ]] && previous=${COMP_WORDS[at]}
  [[ ${COMP_WORDS[at]} == = ]] && previous=${COMP_WORDS[--at]}
  [[ $word == = ]] && word=
  [[ ${COMP_WORDS[at - 1]} == --set ]] && [[ ${COMP_WORDS[at + 1]-} == = ]] && previous=--${previous##*.}
  case $previous in
    --op) choices="all tuned $("$tool" words ops)" ;;
    --dtype) choices="all $("$tool" words dtypes)" ;;
    --set)
      choices=$("$tool" words keys | sed 's/$/=/')
      compopt -o nospace 2>/dev/null || true
      ;;
    --columns | --sort) [[ ${COMP_WORDS[1]} =~ ^(accept|compare|fleet|history)$ ]] || choices=$("$tool" words columns) ;;
    --backend) choices='cpu cuda ascend torch' ;;
    --mode) choices='check time both' ;;
    --cache) choices='cold warm' ;;
    --gate) choices='auto on off' ;;
    --layout) choices='contiguous transposed strided offset' ;;
    --tolerance) choices='formula strict native torch vendor-v1 vendor-v2 vendor-v3' ;;
    --format)
      choices='table csv json jsonl markdown'
      [[ ! ${COMP_WORDS[1]} =~ ^(compare|fleet|history)$ ]] || choices+=' html'
      ;;
    *)
      if ((COMP_CWORD == 1)); then
        choices=$("$tool" --help | awk 'tolower($0) ~ /^subcommands/, /^$/ { if (/^  [a-z]/) print $1 }')
      elif [[ $word == -* ]]; then
        choices=$("$tool" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oP '^ {2,12}(-h, *)?\K--[a-z-]+')
      elif [[ ${COMP_WORDS[1]} == ops ]]; then
        choices=$("$tool" words ops)
      fi
      ;;
  esac
  # In a list, only the last item is completed.
  local earlier=
  [[ $word == *,* ]] && earlier=${word%,*},
  [[ $previous == --sort && ${word##*,} == -* ]] && earlier+=-
  mapfile -t COMPREPLY < <(compgen -P "$earlier" -W "${choices-}" -- "${word#"$earlier"}")
}
complete -o default -F _opgauge opgauge
