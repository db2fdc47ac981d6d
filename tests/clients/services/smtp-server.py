"""aiosmtpd on loopback, demanding TLS and AUTH. It prints each mail as a line of JSON.

Usage: smtp-server.py PORT starttls|implicit|plain PLAIN|LOGIN CERTIFICATE KEY
"""

import asyncio
import email.policy
import json
import ssl
import sys

from aiosmtpd.smtp import SMTP, AuthResult

port, mode, mechanism, certificate, key = sys.argv[1:]
tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
tls.load_cert_chain(certificate, key)


def authenticate(server, session, envelope, mechanism, given):
    print("a password came", flush=True)
    return AuthResult(success=tuple(given) == (b"wenda", b"p@ss/word"), handled=False)


class Mailbox:
    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        is_encrypted = server.transport.get_extra_info("ssl_object") is not None
        mail = {"to": envelope.rcpt_tos, "isEncrypted": is_encrypted, "text": message.get_content()}
        print(json.dumps(mail), flush=True)
        return "250 OK"


def session():
    return SMTP(
        Mailbox(),
        hostname="localhost",
        enable_SMTPUTF8=True,
        tls_context=tls if mode == "starttls" else None,
        authenticator=authenticate,
        auth_required=True,
        auth_require_tls=mode == "starttls",
        auth_exclude_mechanism={"PLAIN", "LOGIN"} - {mechanism},
    )


async def main():
    implicit = tls if mode == "implicit" else None
    server = await asyncio.get_running_loop().create_server(session, "127.0.0.1", port, ssl=implicit)
    await server.serve_forever()


asyncio.run(main())
