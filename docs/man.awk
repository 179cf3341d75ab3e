# Converts manual pages to one man page. It supports only the Markdown that they use.
#     awk -f man.awk -v name=N -v section=S -v summary=TEXT -v version=V -v docdir=DIR PAGE...

function escape_roff(text,    fields, count, i, out) {
    count = split(text, fields, /\\/)
    for (i = 1; i <= count; i++)
        out = out (i > 1 ? "\\e" : "") fields[i]
    gsub(/-/, "\\-", out)
    return out
}

# A link to another page keeps that page's name.
function strip_links(text,    label, page) {
    while (match(text, /\[[^][]+\]\([^()]+\)/)) {
        label = page = substr(text, RSTART + 1, RLENGTH - 2)
        sub(/\]\(.*/, "", label)
        sub(/.*\]\(/, "", page)
        sub(/#.*/, "", page)
        if (page ~ /\.md$/ && page != label)
            label = label " (" page ")"
        text = substr(text, 1, RSTART - 1) label substr(text, RSTART + RLENGTH)
    }
    return text
}

function format_inline(text,    fields, count, i, out) {
    count = split(escape_roff(strip_links(text)), fields, /`|\*\*/)
    for (i = 1; i <= count; i++)
        out = out (i % 2 ? fields[i] : "\\fB" fields[i] "\\fR")
    return "\\&" out
}

function add_row(line,    fields, i) {
    gsub(/\\\|/, SUBSEP, line)
    columns = split(line, fields, / *\| */) - 2
    rows++
    for (i = 1; i <= columns; i++) {
        gsub(SUBSEP, "|", fields[i + 1])
        cell[rows, i] = fields[i + 1]
        column_length[i] += length(fields[i + 1])
    }
}

# Each row is an entry: its first cell, then the longest column, then the remaining ones with titles.
function flush_table(    main_column, row, i) {
    main_column = 2
    for (i = 3; i <= columns; i++)
        if (column_length[i] > column_length[main_column])
            main_column = i
    for (row = 2; row <= rows; row++) {
        if (cell[row, main_column] ~ /^\*\*.*\*\*$/ && cell[row, 1] == "") {
            print ".PP\n" format_inline(cell[row, main_column])
            continue
        }
        print ".TP\n" format_inline(cell[row, 1]) "\n" format_inline(cell[row, main_column])
        for (i = 2; i <= columns; i++)
            if (i != main_column && cell[row, i] != "")
                print format_inline("[" cell[1, i] ": " cell[row, i] "]")
    }
    rows = 0
    split("", column_length)
}

# Closes the current block and opens a block of `kind`, unless the current one has that kind.
function enter_block(kind) {
    if (kind == block)
        return
    if (block == "code")
        print ".fi\n.RE"
    else if (block == "table")
        flush_table()
    if (kind != "" && !has_body) {
        print kind == "code" ? ".SH SYNOPSIS" : ".SH DESCRIPTION"
        has_body = kind != "code"
    }
    if (kind == "code")
        print ".PP\n.RS 4\n.nf"
    else if (kind == "text")
        print ".PP"
    block = kind
}

BEGIN {
    print ".\\\" -*- coding: UTF-8 -*-"
    print ".TH " toupper(name) " " section " \"\" \"spritescope " version "\"\n.nh\n.ad l"
    print ".SH NAME\n" escape_roff(name) " \\- " summary
}

FNR == 1 { page++ }
/^```/ { is_fenced = !is_fenced; enter_block(is_fenced ? "code" : ""); next }
is_fenced { print "\\&" escape_roff($0); next }
/^    / { enter_block("code"); print "\\&" escape_roff(substr($0, 5)); next }
/^$/ { enter_block(""); next }
/^\|[-|]+$/ { next }
/^\|/ { enter_block("table"); add_row($0); next }

# The first page's sections are those of the man page; each later page adds a section.
/^#+ / {
    depth = length($1) - (page == 1)
    enter_block("")
    sub(/^#+ /, "")
    gsub(/`/, "")
    if (depth > 0)
        print depth == 1 ? ".SH " escape_roff(toupper($0)) : ".SS " escape_roff($0)
    next
}

/^(-|[0-9]+\.) / {
    enter_block("list")
    print ".IP " ($1 == "-" ? "\\(bu" : $1) " 3"
    sub(/^[^ ]+ /, "")
}

{
    if (block != "list")
        enter_block("text")
    sub(/^ +/, "")
    print format_inline($0)
}

END {
    enter_block("")
    print ".SH SEE ALSO"
    count = split("spritescope(1) spritescope-scene(5) spritescope-session(5)", man_pages, " ")
    for (i = 1; i <= count; i++)
        if (man_pages[i] != name "(" section ")")
            print escape_roff(man_pages[i]) ","
    print "and the rest of the manual in " escape_roff(docdir) "; start with tutorial.md."
}
