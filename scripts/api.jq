# Reads rustdoc's JSON of a crate, for check-api.

# What its root exports, each with the path of its definition. A glob is not followed, so its names count as lost.
def exports:
  . as $crate
  | .index[.root | tostring].inner.module.items[]
  | $crate.index[tostring]
  | select(.visibility == "public")
  | (.inner.use // .) as $export
  | $crate.paths[$export.id | tostring] + {name: $export.name};

def is_ours: .kind != "module" and (.path[0] | startswith("shatterbench"));

# A line for each export. One that is a whole crate, or a stranger's item, has to stay the same one.
def origins: exports | "shatterbench::\(.name)" + if is_ours then "" else " = \(.path | join("::"))" end;

# Lines of the crate that defined some exports, the crate that defines them in $new, and their names.
def moves($new):
  [(exports | select(is_ours)) as $old | $new | exports | select(.name == $old.name and is_ours)
    | {crates: [$old.path[0], .path[0]], name}]
  | group_by(.crates)[]
  | .[0].crates + map(.name) | join(" ");

# The crate under $facade's name, exporting only these of $facade's exports.
def only($facade; $names):
  (.root | tostring) as $root
  | reduce ($facade | exports | select(.name | IN($names[]))) as $export (.index[$root].inner.module.items = [];
      ([.index, .paths | keys[] | tonumber] | max + 1) as $id
      | [.paths | to_entries[] | select(.value | .path == $export.path and .kind == $export.kind) | .key] as [$target]
      | {source: ($export.path | join("::")), name: $export.name, id: ($target | tonumber), is_glob: false} as $use
      | .index[$id | tostring] = .index[$root] + {id: $id, name: null, attrs: [], inner: {use: $use}}
      | .index[$root].inner.module.items += [$id])
  | .index[$root].name = $facade.index[$facade.root | tostring].name;

# A line for each public path, with its type, and for each trait that it implements.
def signatures:
  . as $crate
  | def item: $crate.index[tostring] // empty;
    def members: item | select(.visibility == "public" or .visibility == "default");
    # Without what may change freely: ids, the names of arguments, and where a type is defined.
    def plain($self):
      walk(
        if type != "object" then .
        elif has("id") and has("path") then {name: $crate.paths[.id | tostring].path[-1], args}
        elif has("is_c_variadic") then .inputs |= map(.[1])
        elif . == {generic: "Self"} then {resolved_path: {name: $self, args: null}}
        else . end)
      | tojson;
    def lines($parent):
      ($parent + [.inner.use.name // .name // empty]) as $path
      | ($path | join("::")) as $name
      | (.inner | objects | to_entries[0]) as {key: $kind, value: $body}
      | if $kind == "use" then
          ($body.id | item | .name = $body.name | lines($parent))
            // "\($name) = \($crate.paths[$body.id | tostring].path | [first, last])"
        elif $kind == "function" then "\($name): \($body | {sig, generics} | plain($parent[-1]))"
        elif $kind == "struct_field" then "\($name): \($body | plain($parent[-1]))"
        elif $kind == "impl" then empty
        elif $body.type then "\($name): \($body.type | plain($parent[-1]))"
        else
          $name,
          ($body | (.kind | objects | .plain.fields, .struct.fields, .tuple), .variants, .items | arrays[] | members | lines($path)),
          ($body.impls[]? | item | .inner.impl | select(.blanket_impl == null and (.is_synthetic | not))
            | if .trait then "\($name): impl \(.trait | plain($path[-1]))" else .items[] | members | lines($path) end)
        end;
    .root | item | lines([]);
