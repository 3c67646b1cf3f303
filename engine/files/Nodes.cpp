#include "engine/files/Nodes.h"

#include <algorithm>
#include <climits>

namespace cordon {

Nodes::Nodes(const Stat& root, std::function<void(Node&)> onDropped)
    : m_onDropped{std::move(onDropped)}
{
    m_nodes[rootId] = {.id = rootId, .device = root.st_dev, .inode = root.st_ino, .type = S_IFDIR};
}

const Node& Nodes::at(NodeId id) const
{
    const auto found = m_nodes.find(id);
    if (found == m_nodes.end())
        throw Errno{ESTALE};
    return found->second;
}

Node* Nodes::find(NodeId id)
{
    const auto found = m_nodes.find(id);
    return found == m_nodes.end() ? nullptr : &found->second;
}

Node* Nodes::child(const Node& folder, std::string_view name)
{
    const auto found = folder.children.find(name);
    return found == folder.children.end() ? nullptr : found->second;
}

std::optional<std::string> Nodes::pathIfAny(const Node& node)
{
    std::string path;
    const Node* step = &node;
    for (; step->parent != nullptr; step = step->parent) {
        path = path.empty() ? step->name : step->name + '/' + path;
        if (path.size() >= PATH_MAX)
            throw Errno{ENAMETOOLONG};
    }
    return step->id == rootId ? std::optional{path} : std::nullopt;
}

std::string Nodes::pathOf(const Node& node)
{
    // On ESTALE the kernel looks the whole path up again.
    auto path = pathIfAny(node);
    if (!path)
        throw Errno{ESTALE};
    return std::move(*path);
}

Node& Nodes::lookUp(Node& folder, std::string_view name, const Stat& status)
{
    Node* node = child(folder, name);
    if (node == nullptr || !node->is(status)) {
        if (m_nodes.size() >= maxNodes)
            throw Errno{ENOMEM};
        Node* replaced = detach(folder, name);
        node = &m_nodes[++m_lastId];
        *node = {.id = m_lastId,
                 .device = status.st_dev,
                 .inode = status.st_ino,
                 .type = status.st_mode & S_IFMT};
        attach(node, folder, name);
        if (replaced != nullptr)
            release(*replaced);
    }
    prefer(*node, folder, name);
    ++node->lookups;
    return *node;
}

void Nodes::link(Node& file, Node& folder, std::string_view name)
{
    if (file.otherNames.size() < maxOtherNames && child(folder, name) == nullptr)
        attach(&file, folder, name);
}

void Nodes::prefer(Node& node, Node& folder, std::string_view name)
{
    for (auto& [otherFolder, otherName] : node.otherNames) {
        if (otherFolder == &folder && otherName == name) {
            std::swap(otherFolder, node.parent);
            std::swap(otherName, node.name);
            return;
        }
    }
}

void Nodes::forget(NodeId id, std::uint64_t lookups)
{
    if (const auto found = m_nodes.find(id); found != m_nodes.end()) {
        found->second.lookups -= std::min(lookups, found->second.lookups);
        release(found->second);
    }
}

void Nodes::release(Node& node)
{
    const auto unused = [](const Node& each) {
        return each.id != rootId && each.lookups == 0 && each.children.empty()
               && each.handles.empty();
    };
    while (unused(node) && !node.otherNames.empty()) {
        const auto [folder, name] = node.otherNames.back();
        detach(*folder, name);
        release(*folder);
    }
    for (Node* step = &node; step != nullptr && unused(*step);) {
        Node* parent = step->parent;
        if (parent != nullptr)
            parent->children.erase(step->name);
        m_onDropped(*step);
        m_nodes.erase(NodeId{step->id});
        step = parent;
    }
}

void Nodes::remove(Node& folder, std::string_view name)
{
    if (Node* node = detach(folder, name))
        release(*node);
}

void Nodes::move(Node& from, std::string_view name, Node& to, std::string_view newName,
                 bool exchange)
{
    Node* moved = detach(from, name);
    Node* displaced = detach(to, newName);
    attach(moved, to, newName);
    if (exchange)
        attach(displaced, from, name);
    else if (displaced != nullptr)
        release(*displaced);
}

Node* Nodes::detach(Node& folder, std::string_view name)
{
    Node* node = child(folder, name);
    if (node == nullptr)
        return nullptr;
    prefer(*node, folder, std::string{name});
    folder.children.erase(node->name);
    node->parent = nullptr;
    if (!node->otherNames.empty()) {
        std::tie(node->parent, node->name) = std::move(node->otherNames.back());
        node->otherNames.pop_back();
    }
    return node;
}

void Nodes::attach(Node* node, Node& folder, std::string_view name)
{
    if (node == nullptr)
        return;
    if (node->parent != nullptr)
        node->otherNames.emplace_back(node->parent, node->name);
    node->parent = &folder;
    node->name = name;
    folder.children[node->name] = node;
}

} // namespace cordon
