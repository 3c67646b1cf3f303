#include "engine/files/TreeSource.h"

#include <map>

namespace cordon {
namespace {

std::map<Path, TreeSource*>& bindings()
{
    thread_local std::map<Path, TreeSource*> all;
    return all;
}

} // namespace

TreeSource::Binding::Binding(Path scratch, TreeSource& source) : m_scratch{std::move(scratch)}
{
    bindings()[m_scratch] = &source;
}

TreeSource::Binding::~Binding()
{
    bindings().erase(m_scratch);
}

TreeSource* TreeSource::Binding::find(const Path& scratch)
{
    const auto found = bindings().find(scratch);
    return found == bindings().end() ? nullptr : found->second;
}

} // namespace cordon
