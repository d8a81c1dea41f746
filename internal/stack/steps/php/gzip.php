<?php

// This takes the place of PHP's own buffer, at the same size, so that a stream is flushed as before.
$bufferSize = ob_get_status()['chunk_size'] ?? 1;
if (ob_get_level() > 0) {
    ob_end_flush();
}
ob_start(function (string $chunk, int $phase): string {
    static $gzip = null;
    if ($phase & PHP_OUTPUT_HANDLER_CLEAN) {
        return '';
    }
    if ($gzip === null) {
        $gzip = false;
        $listed = preg_grep('~^Content-Type:\s*application/([\w.-]+\+)?json~i', headers_list());
        $encoded = preg_grep('~^Content-Encoding:~i', headers_list());
        $holdsSecret = str_starts_with($_SERVER['REQUEST_URI'] ?? '', '/session');
        if ($listed && !$encoded && !$holdsSecret && !headers_sent()) {
            header('Vary: Accept-Encoding', false);
            $asked = preg_match('~\bgzip\b(?!\s*;\s*q=0[.0]*\s*(,|$))~i', $_SERVER['HTTP_ACCEPT_ENCODING'] ?? '');
            if ($asked && strlen($chunk) >= 1024) {
                header('Content-Encoding: gzip');
                header_remove('Content-Length');
                $gzip = deflate_init(ZLIB_ENCODING_GZIP, ['level' => 6]);
            }
        }
    }
    $flush = $phase & PHP_OUTPUT_HANDLER_FINAL ? ZLIB_FINISH : ZLIB_SYNC_FLUSH;
    return $gzip ? deflate_add($gzip, $chunk, $flush) : $chunk;
}, $bufferSize);
