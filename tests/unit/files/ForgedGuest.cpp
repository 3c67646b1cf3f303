#include "tests/unit/files/ForgedGuest.h"

#include "engine/base/Process.h"
#include "engine/base/Text.h"
#include "engine/wire/Protocol.h"

#include <QTest>

#include <fcntl.h>

namespace cordon::test {
namespace {

std::string unpacked(std::string text)
{
    std::ranges::replace(text, '_', ' ');
    std::ranges::replace(text, '|', '\n');
    return text + '\n';
}

} // namespace

void ForgedGuest::addKinds()
{
    QTest::addColumn<bool>("opens");
    QTest::newRow("with opens") << true;
    QTest::newRow("without opens") << false;
}

void ForgedGuest::takeKind()
{
    QFETCH_GLOBAL(const bool, opens);
    sendsOpens = opens;
}

ForgedGuest::ForgedGuest(const std::string& setUp,
                         const std::function<void(FileGate::Settings&)>& adjust)
{
    makePrivateFolder(root);
    onHost(
        "mkdir ../outside && echo secret > ../outside/file && git init -q . && echo text > plain\n"
        + setUp);
    FileGate::Settings settings{.root = root,
                                .writable = true,
                                .protectedPaths = ProtectedPaths{{"deploy/**"}, {"*.pem"}},
                                .scratch = own.path().toStdString()};
    if (adjust)
        adjust(settings);
    restart(std::move(settings));
}

void ForgedGuest::restart(FileGate::Settings settings)
{
    const auto receive = [this](std::string_view message) {
        fuse_out_header header{};
        message.copy(reinterpret_cast<char*>(&header), sizeof header);
        if (header.error == fuseForesight) {
            message.remove_prefix(header.len);
            message.copy(reinterpret_cast<char*>(&header), sizeof header);
        }
        if (header.unique == 0) {
            notifications.push_back(header.error);
            return;
        }
        m_error = -header.error;
        reply = message.substr(sizeof header);
    };
    gate.emplace(std::move(settings), FileGate::Handlers{receive, [this](const FileEvent& event) {
                                                             events.push_back(event);
                                                         }});
    const std::uint32_t offer = sendsOpens ? 0 : FUSE_NO_OPEN_SUPPORT;
    send(FUSE_INIT, 0, std::string{bytesOf(fuse_init_in{7, 31, 0, offer})});
    m_opens = (replyAs<fuse_init_out>().flags & FUSE_NO_OPEN_SUPPORT) == 0;
}

std::string ForgedGuest::onHost(const std::string& script) const
{
    return runChecked("run " + script,
                      {.arguments = {"sh", "-ec", script},
                       .environment = std::vector<std::string>{"PATH=/usr/bin:/bin"},
                       .folder = root});
}

std::string ForgedGuest::snapshot() const
{
    return onHost("cd ..; find . -printf '%p %M %l\\n' | sort; find . -type f -print0 | sort -z | "
                  "xargs -0 cksum");
}

int ForgedGuest::send(std::uint32_t opcode, NodeId node, const std::string& body)
{
    const fuse_in_header header{.len = static_cast<std::uint32_t>(sizeof header + body.size()),
                                .opcode = opcode,
                                .unique = 1,
                                .nodeid = node};
    m_error = -1;
    question = gate->serve(std::string{bytesOf(header)} + body);
    return m_error;
}

NodeId ForgedGuest::find(const std::string& path)
{
    NodeId node = Nodes::rootId;
    for (const std::string& name : split(path, '/'))
        node = send(FUSE_LOOKUP, node, name + '\0') == 0 ? replyAs<fuse_entry_out>().nodeid : 0;
    return node;
}

int ForgedGuest::sendNamed(std::uint32_t opcode, const std::string& path, std::string_view head,
                           const std::string& tail)
{
    return send(opcode, find(std::string{parentPath(path)}),
                std::string{head} + std::string{lastName(path)} + '\0' + tail);
}

int ForgedGuest::write(const std::string& path, const std::string& content, mode_t mode)
{
    OpenFile file{find(path)};
    int error = 0;
    if (file.node == 0) {
        error =
            sendNamed(FUSE_CREATE, path, bytesOf(fuse_create_in{O_WRONLY | O_CREAT, mode, 0, 0}));
        if (error == 0)
            file = {replyAs<fuse_entry_out>().nodeid,
                    replyAs<fuse_open_out>(sizeof(fuse_entry_out)).fh};
    } else if (m_opens) {
        error = open(path, O_WRONLY | O_TRUNC, file);
    } else {
        error = send(FUSE_SETATTR, file.node,
                     std::string{bytesOf(fuse_setattr_in{.valid = FATTR_SIZE | FATTR_MTIME})});
    }
    if (error != 0)
        return error;
    error = write(file, content);
    close(file);
    return error;
}

int ForgedGuest::open(const std::string& path, std::uint32_t flags, OpenFile& file)
{
    file = {find(path)};
    if (!m_opens)
        return file.node != 0 ? 0 : ENOENT;
    const int error = send(FUSE_OPEN, file.node, std::string{bytesOf(fuse_open_in{flags, 0})});
    file.handle = error == 0 ? replyAs<fuse_open_out>().fh : 0;
    return error;
}

int ForgedGuest::write(const OpenFile& file, const std::string& content, std::uint64_t offset)
{
    const fuse_write_in request{
        .fh = file.handle, .offset = offset, .size = static_cast<std::uint32_t>(content.size())};
    return send(FUSE_WRITE, file.node, std::string{bytesOf(request)} + content);
}

std::string ForgedGuest::read(const OpenFile& file)
{
    const fuse_read_in request{.fh = file.handle, .size = 4096};
    return send(FUSE_READ, file.node, std::string{bytesOf(request)}) == 0 ? reply : "(absent)";
}

void ForgedGuest::close(const OpenFile& file)
{
    if (m_opens)
        send(FUSE_RELEASE, file.node, std::string{bytesOf(fuse_release_in{.fh = file.handle})});
    else
        send(fuseClosedFiles, 0, std::string{bytesOf(std::array<std::uint64_t, 2>{1, file.node})});
}

std::string ForgedGuest::read(const std::string& path)
{
    OpenFile file;
    return open(path, O_RDONLY, file) == 0 ? read(file) : "(absent)";
}

int ForgedGuest::makeFolder(const std::string& path)
{
    return sendNamed(FUSE_MKDIR, path, bytesOf(fuse_mkdir_in{0755, 0}));
}

int ForgedGuest::makeNode(const std::string& path, mode_t mode)
{
    return sendNamed(FUSE_MKNOD, path, bytesOf(fuse_mknod_in{.mode = mode}));
}

int ForgedGuest::symlink(const std::string& target, const std::string& path)
{
    return sendNamed(FUSE_SYMLINK, path, {}, target + '\0');
}

int ForgedGuest::link(const std::string& existing, const std::string& path)
{
    return sendNamed(FUSE_LINK, path, bytesOf(fuse_link_in{find(existing)}));
}

int ForgedGuest::remove(const std::string& path)
{
    const bool isFolder = find(path) != 0 && S_ISDIR(replyAs<fuse_entry_out>().attr.mode);
    return sendNamed(isFolder ? FUSE_RMDIR : FUSE_UNLINK, path, {});
}

int ForgedGuest::rename(const std::string& from, const std::string& to, std::uint32_t flags)
{
    return sendNamed(FUSE_RENAME2, from,
                     bytesOf(fuse_rename2_in{find(std::string{parentPath(to)}), flags, 0}),
                     std::string{lastName(to)} + '\0');
}

int ForgedGuest::chmod(const std::string& path, mode_t mode)
{
    return send(FUSE_SETATTR, find(path),
                std::string{bytesOf(fuse_setattr_in{.valid = FATTR_MODE, .mode = mode})});
}

int ForgedGuest::step(const std::vector<std::string>& words)
{
    const std::string& verb = words.at(0);
    if (verb == "write")
        return words.size() == 2 ? write(words[1]) : write(words.at(1), unpacked(words.at(2)));
    if (verb == "mkdir")
        return makeFolder(words.at(1));
    if (verb == "rm")
        return remove(words.at(1));
    if (verb == "chmod")
        return chmod(words.at(2), static_cast<mode_t>(std::stoi(words.at(1), nullptr, 8)));
    if (verb == "mknod")
        return makeNode(words.at(2), static_cast<mode_t>(std::stoi(words.at(1), nullptr, 8)));
    if (verb == "symlink")
        return symlink(words.at(1), words.at(2));
    if (verb == "link")
        return link(words.at(1), words.at(2));
    return rename(words.at(1), words.at(2), verb == "exchange" ? RENAME_EXCHANGE : 0);
}

int ForgedGuest::perform(const std::string& steps)
{
    const auto all = split(steps, ';');
    for (std::size_t at = 0; at + 1 < all.size(); ++at) {
        if (step(split(all[at], ' ')) != 0)
            return -1;
    }
    before = snapshot();
    return step(split(all.back(), ' '));
}

std::vector<std::string> ForgedGuest::list(const std::string& folder)
{
    const NodeId node = find(folder);
    send(FUSE_OPENDIR, node, std::string{bytesOf(fuse_open_in{})});
    fuse_read_in request{.fh = m_opens ? replyAs<fuse_open_out>().fh : 0, .size = 256};
    std::vector<std::string> names;
    while (send(FUSE_READDIR, node, std::string{bytesOf(request)}) == 0 && !reply.empty()) {
        for (std::size_t at = 0; at < reply.size();) {
            request.offset = replyAs<std::uint64_t>(at + offsetof(fuse_dirent, off));
            const auto length = replyAs<std::uint32_t>(at + offsetof(fuse_dirent, namelen));
            names.push_back(reply.substr(at + FUSE_NAME_OFFSET, length));
            at += FUSE_DIRENT_ALIGN(FUSE_NAME_OFFSET + length);
        }
    }
    std::ranges::sort(names);
    return names;
}

} // namespace cordon::test
