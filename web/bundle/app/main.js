var Ms=new URL("api/v1",document.baseURI).href,jn="breakeven.token",be=class extends Error{constructor(e){super(e.detail??`The server answered with status ${e.status}.`),this.status=e.status,this.code=e.code,this.line=e.line,this.withoutLine=[e.path,e.message??this.message].filter(Boolean).join(": ")}},Un=async()=>{},tn;function Bn(t){Un=t}var yt=()=>sessionStorage.getItem(jn);async function Ts(t){if(yt()!==t)return!0;tn??=Un(t!==null).finally(()=>tn=void 0);let e=await tn;return e&&sessionStorage.setItem(jn,e),!!e}var H=(t,...e)=>String.raw(t,...e.map(encodeURIComponent)),nn=t=>Ms+t;async function W(t,e={}){let{json:n,signal:o}=e,r=n===void 0?e.body:JSON.stringify(n),s=e.method??(r===void 0?"GET":"POST"),a=yt(),i={...n===void 0?{}:{"Content-Type":"application/json"},...a?{Authorization:`Bearer ${a}`}:{},...e.headers},c=await fetch(nn(t),{method:s,headers:i,body:r,signal:o,cache:"no-store"}).catch(()=>{throw new be({status:0,detail:"The server does not answer. Is it still running?"})});if(c.ok)return c;if((c.status===401||c.status===403&&a!==null)&&await Ts(a))return W(t,e);throw new be({...await c.json().catch(()=>({})),status:c.status})}async function q(t,e={}){return(await W(t,{...e,headers:{Accept:"application/json",...e.headers}})).json()}async function ue(t){return(await q(`/${t}`))[t].map(({name:n})=>n)}var Oe=t=>t?{"If-Match":t}:{"If-None-Match":"*"};async function vt(t,e){let n=await W(t,{headers:{Accept:"application/yaml, */*"},signal:e});return{text:await n.text(),etag:n.headers.get("ETag"),type:n.headers.get("Content-Type")}}var He=(t,e)=>({body:t,headers:{"Content-Type":"application/yaml",...e}});var Hn=function(t,e,n,o){var r;e[0]=0;for(var s=1;s<e.length;s++){var a=e[s++],i=e[s]?(e[0]|=a?1:2,n[e[s++]]):e[++s];a===3?o[0]=i:a===4?o[1]=Object.assign(o[1]||{},i):a===5?(o[1]=o[1]||{})[e[++s]]=i:a===6?o[1][e[++s]]+=i+"":a?(r=t.apply(i,Hn(t,i,n,["",null])),o.push(r),i[0]?e[0]|=2:(e[s-2]=0,e[s]=r)):o.push(i)}return o},Fn=new Map;function Wn(t){var e=Fn.get(this);return e||(e=new Map,Fn.set(this,e)),(e=Hn(this,e.get(t)||(e.set(t,e=(function(n){for(var o,r,s=1,a="",i="",c=[0],m=function(f){s===1&&(f||(a=a.replace(/^\s*\n\s*|\s*\n\s*$/g,"")))?c.push(0,f,a):s===3&&(f||a)?(c.push(3,f,a),s=2):s===2&&a==="..."&&f?c.push(4,f,0):s===2&&a&&!f?c.push(5,0,!0,a):s>=5&&((a||!f&&s===5)&&(c.push(s,0,a,r),s=6),f&&(c.push(s,f,0,r),s=6)),a=""},u=0;u<n.length;u++){u&&(s===1&&m(),m(u));for(var d=0;d<n[u].length;d++)o=n[u][d],s===1?o==="<"?(m(),c=[c],s=3):a+=o:s===4?a==="--"&&o===">"?(s=1,a=""):a=o+a[0]:i?o===i?i="":a+=o:o==='"'||o==="'"?i=o:o===">"?(m(),s=1):s&&(o==="="?(s=5,r=a,a=""):o==="/"&&(s<5||n[u][d+1]===">")?(m(),s===3&&(c=c[0]),s=c,(c=c[0]).push(2,0,s),s=0):o===" "||o==="	"||o===`
`||o==="\r"?(m(),s=2):a+=o),s===3&&a==="!--"&&(s=4,c=c[0])}return m(),c})(t)),e),arguments,[])).length>1?e:e[0]}var D,Vn,Os,Ne,on,St,Gn,xt,Jn,rn,sn,Es,lt=Symbol.for("pv"),Mt={},Tt=[],Cs=/^m(i|n|o|s|text|space)$/,qn=Array.isArray,an=Tt.slice,ze=Object.assign;function We(t){t&&t.parentNode&&t.remove()}function Yn(t,e,n){var o,r,s,a={},i=arguments.length;for(s in e)s=="key"?o=e[s]:s=="ref"&&typeof t!="function"?r=e[s]:a[s]=e[s];return i>2&&(a.children=i>3?an.call(arguments,2):n),ct(t,a,o,r,null)}function ct(t,e,n,o,r){var s={type:t,props:e,key:n,ref:o,__k:null,__:null,__b:0,__e:null,__c:null,constructor:lt,__v:r||++Vn,__i:-1,__u:0};return!r&&D.vnode&&D.vnode(s),s}function Ot(t){return t.children}function wt(t,e){this.props=t,this.context=e,this.__g=0}function Ke(t,e){if(e!=null){for(var n;e<t.__k.length;e++)if((n=t.__k[e])&&n.__e)return n.__e;if(typeof t.type!="function"||t.props.__P)return null}return t.__&&Ke(t.__,t.__i+1)}function zn(t){(8&t.__g||(t.__g|=8,Ne.push(t),St++))&&on==D.debounceRendering||((on=D.debounceRendering)||queueMicrotask)(Xn)}function Xn(){try{for(var t,e,n,o,r,s,a,i=1;Ne.length;)if(D.__k&&D.__k(),Ne.length>i&&Ne.sort(Gn),t=Ne.shift(),i=Ne.length,t&&8&t.__g&&(r=t.__P)&&(o=(e=t.__v).__e,s=[],a=[],(n=ze({constructor:lt},e)).__v=e.__v+1,D.vnode&&D.vnode(n),cn(r,n,e,t.__n,r.namespaceURI,32&e.__u?[o]:null,s,o||Ke(e),32&e.__u,a),n.__v=e.__v,n.__.__k[n.__i]=n,to(s,n,a),e.__=e.__e=null,n.__e!=o))for(;(n=n.__)&&n.__c&&!n.props.__P;)n.__e=null,n.__k.some(function(c){return c&&(n.__e=c.__e)})}finally{(St=Ne.length)&&(on||queueMicrotask)(Xn)}}function Zn(t,e,n,o,r,s,a,i,c,m,u){var d,f,p,h,v,y,g,_=o.__k||Tt;for(qn(e)||(e=[e]),c=Ps(n,e,_,c,y=e.length),d=0;d<y;d++)(p=n.__k[d])!=null&&(f=~p.__i&&_[p.__i]||Mt,p.__i=d,g=cn(t,p,f,r,s,a,i,c,m,u),h=p.__e,(f.ref!=p.ref||8&f.__u)&&(f.ref&&ln(f.ref,null,p,f),p.ref&&u.push(p.ref,p.__c||h,p)),v=v||h,!(4&p.__u)||p.__v&&c&&c==f.__e&&typeof p.type=="function"?typeof p.type=="function"&&g!==void 0?c=g:h&&(c=h.nextSibling):c=Qn(p,c,t,!f.__v),f.__&&(f.__=f.__e=null),p.__u&=-21);return n.__e=v,c}function Ps(t,e,n,o,r){var s,a,i,c,m,u,d,f,p,h=n.length,v=h,y=0,g=0,_=t.__k=Array(r);for(s=0;s<r;s++)(a=e[s])!=null&&typeof a!="boolean"&&typeof a!="function"?(typeof a!="object"||a.constructor===String?a=_[s]=ct(null,a):qn(a)?a=_[s]=ct(Ot,{children:a}):a.constructor===lt&&a.__b?a=_[s]=ct(a.type,a.props,a.key,a.ref,a.__v):_[s]=a,c=s+y,a.__=t,a.__b=t.__b+1,i=null,~(m=a.__i=As(a,n,c,v))&&(v--,(i=n[m])&&(i.__u|=2)),i&&i.__v?(a.__u|=16,m==c-1?y--:m==c+1?y++:m!=c&&(m>c?y--:y++,g=1)):(~m||(r>h?y--:r<h&&y++),typeof a.type!="function"&&(a.__u|=4))):_[s]=null;if(g){for(u=[],d=[],s=0;s<r;s++)if((a=_[s])&&16&a.__u){for(y=0,f=u.length;y<f;)u[p=y+f>>1]<a.__i?y=p+1:f=p;u[y]=a.__i,d[s]=y+1}for(y=u.length;s--;)d[s]&&(d[s]==y?y--:_[s].__u|=4)}if(v)for(s=0;s<h;s++)!(i=n[s])||2&i.__u||(i.__e==o&&(o=Ke(i)),un(i,i));return o}function Qn(t,e,n,o){var r,s,a,i,c;if(typeof t.type=="function"){if(t.props.__P)return e;if(r=t.__k)for(s=0;s<r.length;s++)(a=r[s])&&(a.__=t,e=Qn(a,e,n,!1));return e}for(e&&!e.parentNode&&(e=Ke(t))&&!e.parentNode&&(e=null),i=t.__e,c=e;c&&c.nodeType==8;)c=c.nextSibling;for(i!=c&&(!o&&n.moveBefore&&i.parentNode?n.moveBefore(i,e):n.insertBefore(i,e||null)),e=i;(e=e&&e.nextSibling)&&e.nodeType==8&&!e.data.startsWith("$s"););return e}function As(t,e,n,o){var r,s=t.key,a=t.type,i=e[n],c=i&&!(2&i.__u);if(i===null&&s==null||c&&s==i.key&&a==i.type)return n;if(o>(c?1:0)){for(r=n-1;r>=0;r--)if((i=e[r])&&!(2&i.__u)&&s==i.key&&a==i.type)return r;for(r=n+1;r<e.length;r++)if((i=e[r])&&!(2&i.__u)&&s==i.key&&a==i.type)return r}return-1}function Kn(t,e,n){n==null&&(n=""),e[0]=="-"?t.setProperty(e,n):t[e]=n}function bt(t,e,n,o,r){var s,a;if(e=="style")if(typeof n=="string")t.style.cssText=n;else{if(typeof o=="string"&&(t.style.cssText=o=""),o)for(e in o)n&&e in n||Kn(t.style,e);if(n)for(e in n)o&&n[e]===o[e]||Kn(t.style,e,n[e])}else if(e[0]=="o"&&e[1]=="n")typeof n!="function"&&(n=null),(t.__e||(t.__e={}))[e]=n,n&&typeof o=="function"||(a=sn[e]||(sn[e]=Ns(e)),(t.__a||(t.__a={}))[e]=rn,s=e!=(e=e.replace(Jn,"$1")),(e=e.slice(2))[0]<"a"&&(e=e.toLowerCase()),n?t.addEventListener(e,a,s):t.removeEventListener(e,a,s));else{if(r=="http://www.w3.org/2000/svg")e=e.replace(/xlink(H|:h)/,"h").replace(/sName$/,"s");else if(e!="width"&&e!="height"&&e!="href"&&e!="list"&&e!="form"&&e!="tabIndex"&&e!="download"&&e!="rowSpan"&&e!="colSpan"&&e!="role"&&e!="popover"&&e in t)try{return void(t[e]=n??"")}catch{}if(typeof n=="function")return;n==null||n===!1&&e[4]!="-"?t.removeAttribute(e):t.setAttribute(e,e=="popover"&&n==1?"":n)}}function Ns(t){return function(e){var n=this.__e;if(n){if(n=n[t],e[xt]==null)e[xt]=rn++;else if(e[xt]<this.__a[t])return;return n(D.event?D.event(e):e)}}}function cn(t,e,n,o,r,s,a,i,c,m){var u,d,f,p,h,v,y,g,_,x,$,b,w,M,S,E,A,j,C=e.type;if(e.constructor!==lt)return null;128&n.__u&&(c=32&n.__u,u=n.__c.__z)&&(e.__u|=c,d=s=[],u.nodeType==8?i=kt(u,s):s.push(u),i=s[0]||i),(u=D.__b)&&u(e);e:if(typeof C=="function"){f=a.length;try{if(g=e.props,_=(u=C.prototype)&&u.render,x=(u=C.contextType)&&o[u.__c],$=u?x?x.props.value:u.__:o,(p=n.__c)?(e.__c=p,2&p.__g&&(p.__g|=1)):(_?e.__c=p=new C(g,$):(e.__c=p=new wt(g,$),p.constructor=C,p.render=Ls),x&&x.sub(p),p.state||(p.state={}),p.__n=o,p.__g|=8,p.__h=[],p.__k=[]),_&&(p.__s||(p.__s=p.state),C.getDerivedStateFromProps&&(p.__s==p.state&&(p.__s=ze({},p.__s)),ze(p.__s,C.getDerivedStateFromProps(g,p.__s)))),h=p.props,v=p.state,p.__v=e,n.__c){if(g!==h&&_&&!C.getDerivedStateFromProps&&p.componentWillReceiveProps&&p.componentWillReceiveProps(g,$),e.__v==n.__v&&!(8&p.__g)||!(4&p.__g)&&p.shouldComponentUpdate&&p.shouldComponentUpdate(g,p.__s,$)===!1){e.__v!=n.__v&&(p.props=g,p.state=p.__s,p.__g&=-9),e.__e=n.__e,e.__k=n.__k,e.__k.some(function(L){L&&(L.__=e)}),Tt.push.apply(p.__h,p.__k),p.__k=[],p.__h.length&&a.push(p),i=Ke(n);break e}p.componentWillUpdate&&p.componentWillUpdate(g,p.__s,$),_&&p.componentDidUpdate&&p.__h.push(function(){p.componentDidUpdate(h,v,y)})}else _&&!C.getDerivedStateFromProps&&p.componentWillMount&&p.componentWillMount(),_&&p.componentDidMount&&p.__h.push(p.componentDidMount);p.context=$,p.props=g,p.__P=t,p.__g&=-5,b=D.__r,w=_?1:25;do p.__g&=-9,b&&b(e),u=p.render(p.props,p.state=p.__s,p.context);while(8&p.__g&&--w);_&&(Tt.push.apply(p.__h,p.__k),p.__k=[]),p.state=p.__s,p.getChildContext&&(o=ze({},o,p.getChildContext())),_&&n.__c&&p.getSnapshotBeforeUpdate&&(y=p.getSnapshotBeforeUpdate(h,v)),M=u&&u.type===Ot&&u.key==null?u.props.children:u,g.__P&&(u=i,r=(t=g.__P).namespaceURI,c=s=null,n.props&&n.props.__P!=t&&(n.__k.some(function(L){L&&un(L,L)}),n.__k=null),i=n.__k&&Ke(n,0)),i=Zn(t,M,e,n,o,r,s,a,i,c,m),g.__P&&(e.__e=null,i=u),e.__u&=-161,d&&d.some(We),p.__h.length&&a.push(p),1&p.__g&&(p.__g&=-4)}catch(L){if(a.length=f,e.__v=null,c||s)if(L&&L.then){if(e.__u|=128|c,s){for(~(A=s.indexOf(i||void 0))||(A=s.length);(j=s[A-1])&&j.nodeType==8;)A--;for(;A<s.length;A++)if(j=s[A])if(s[A]=null,S){if(j==E)break}else{if(j.nodeType!=8)break;j.data.startsWith("$s")&&(E=kt(S=j))}}if(!S){for(;i&&i.nodeType==8&&i.nextSibling;)i=i.nextSibling;S=i}(u=kt(S=e.__c.__z||(e.__c.__z=S)))?(e.__e=S,i=u):e.__e=i,i=i&&i.nextSibling}else s&&s.some(We);else e.__e=n.__e;e.__k||(e.__k=n.__k||[]),e.__k.some(function(Z){Z&&(Z.__=e)}),L&&L.then||eo(e),(u=n.__c)&&u.__v!=e&&((e.__c=u).__v=e),D.__e(L,e,n)}}else i=e.__e=Rs(n.__e,e,n,o,r,s,a,c,m,t);return(u=D.diffed)&&u(e),i}function kt(t,e){if(t&&t.nodeType==8&&t.data.startsWith("$s"))for(var n=1;t=t.nextSibling;){if(t.nodeType==8){if(t.data.startsWith("$s"))n++;else if(t.data.startsWith("/$s")&&!--n)return t}e&&e.push(t)}}function eo(t){t&&(t.__c&&(t.__c.__g|=4),t.__k&&t.__k.some(eo))}function to(t,e,n){for(var o=0;o<n.length;)ln(n[o++],n[o++],n[o++]);D.__c&&D.__c(e,t),t.some(function(r){try{t=r.__h,r.__h=[],t.some(function(s){s.call(r)})}catch(s){D.__e(s,r.__v)}})}function Rs(t,e,n,o,r,s,a,i,c,m){var u,d,f,p,h,v,y,g,_=n.props||Mt,x=e.props,$=e.type;if($=="svg"?r="http://www.w3.org/2000/svg":$=="math"?r="http://www.w3.org/1998/Math/MathML":r||(r="http://www.w3.org/1999/xhtml"),s){for(u=0;u<s.length;u++)if((h=s[u])&&($?h.localName==$:h.nodeType==3)){t=h,s[u]=null;break}}if(!t){if(g=m.ownerDocument||document,!$)return g.createTextNode(x);t=g.createElementNS(r,$,x.is?x:m),i&&(D.__m&&D.__m(e,s),i=!1),s=null}if($){if(m=$=="template"&&t.content||t,s=$=="textarea"&&x.defaultValue!=null?null:s&&an.call(m.childNodes),!i&&s)for(_={},u=0;u<t.attributes.length;u++)_[(h=t.attributes[u]).name]=h.value;for(u in _)h=_[u],u=="dangerouslySetInnerHTML"?f=h:u=="children"||u in x||u=="value"&&"defaultValue"in x||u=="checked"&&"defaultChecked"in x||bt(t,u,null,h,r);for(u in x)h=x[u],u=="children"?p=h:u=="dangerouslySetInnerHTML"?d=h:u=="value"?v=h:u=="checked"?y=h:i&&typeof h!="function"||_[u]===h||bt(t,u,h,_[u],r);d?(i||f&&(d.__html==f.__html||d.__html==t.innerHTML)||(t.innerHTML=d.__html),e.__k=[]):(f&&(t.textContent=""),($=="foreignObject"||r=="http://www.w3.org/1998/Math/MathML"&&Cs.test($))&&(r="http://www.w3.org/1999/xhtml"),Zn(m,p,e,n,o,r,s,a,s?s[0]:n.__k&&Ke(n,0),i,c),s&&s.some(We)),i&&$!="textarea"||(u="value",$=="progress"&&v==null?t.removeAttribute(u):v==null||v===t[u]&&($!="progress"||v)||bt(t,u,v,_[u],r),u="checked",y!=null&&y!=t[u]&&bt(t,u,y,_[u],r))}else _===x||i&&t.data==x||(t.data=x);return t}function ln(t,e,n,o){try{typeof t=="function"?e?e.__x=t(e)||1:o&&(o=o.__c||o.__e)&&(e=o.__x)&&(o.__x=null,typeof e=="function"?e():t(null)):t.current=e}catch(r){D.__e(r,n)}}function un(t,e,n){var o,r,s,a;if(D.unmount&&D.unmount(t),!(o=t.ref)||o.current&&o.current!=t.__e||ln(o,null,e,t),o=t.__c){if(o.componentWillUnmount)try{o.componentWillUnmount()}catch(i){D.__e(i,e)}o.__P=o.__n=null}if(o=t.__k)for(a=0;a<o.length;a++)o[a]&&un(o[a],e,typeof t.type!="function"||n&&!t.props.__P);n||((o=t.__c)&&(o=o.__z)&&(r=kt(o,s=[]))&&(o==t.__e&&s.some(We),We(r),We(o)),We(t.__e)),t.__e=t.__c=t.__=null}function Ls(t,e,n){return this.constructor(t,n)}function pn(t,e){var n,o,r,s;D.__&&D.__(t,e),e.nodeType==9&&(e=e.documentElement),o=(n=t&&32&t.__u)?null:e.__k,e.__k=ct(Ot,{children:[t]}),r=[],s=[],cn(e,e.__k,o||Mt,Mt,e.namespaceURI,o?null:e.firstChild?an.call(e.childNodes):null,r,o?o.__e:e.firstChild,n,s),to(r,e.__k,s),e.__k.props.children=null}D={__e:function(t,e,n,o){for(var r,s,a;e=e.__;)if((r=e.__c)&&(e=r.__v)&&!(1&r.__g)){r.__g|=4;try{if((a=(s=r.constructor)&&s.getDerivedStateFromError)&&r.setState(s.getDerivedStateFromError(t)),r.componentDidCatch&&(r.componentDidCatch(t,o||{}),a=1),a&&8&r.__g)return void(r.__g|=2)}catch(i){t=i}}throw St=0,t}},Vn=0,Os=function(t){return t!=null&&t.constructor===lt},wt.prototype.setState=function(t,e){var n=this.__s;n&&n!=this.state||(n=this.__s=ze({},this.state)),typeof t=="function"&&(t=t(ze({},n),this.props)),t&&(ze(n,t),this.__v&&(e&&this.__k.push(e),zn(this)))},wt.prototype.forceUpdate=function(t){this.__v&&(this.__g|=4,t&&this.__h.push(t),zn(this))},wt.prototype.render=Ot,Ne=[],St=0,Gn=function(t,e){return t.__v.__b-e.__v.__b},xt=Symbol(),Jn=/(PointerCapture)$|Capture$/i,rn=0,sn={},Es=0;var lo,ne,no,mn=Object.is,Et=0,uo=[],Ct=[],Y=D,oo=Y.__r,so=Y.diffed,ro=Y.__c,ao=Y.unmount;function qe(t){var e=lo++;Y.__h&&Y.__h(ne,e,Et||t),Et=0;var n=ne.__H||(ne.__H={__:[],__h:[]});return n.__[e]||(n.__[e]={})}function k(t){return Et=1,Ds(mo,t)}function Ds(t,e,n){var o,r=qe(2);return r.t=t,r.__c||(r.__=[n?n(e):mo(void 0,e),function(s){var a=(r.__N||r.__)[0],i=r.t(a,s);mn(a,i)||(r.__N=[i,r.__[1]],r.__c.setState({}))}],r.__c=ne,ne.__f||(ne.__f=!0,ne.shouldComponentUpdate=(o=ne.shouldComponentUpdate,function(s,a,i){var c=this.__H;if(!c)return!0;var m=!1,u=this.props!=s;if(c.__.some(function(f){f.__N&&(m=!0,mn(f.__[0],f.__N[0])||(u=!0))}),o){var d=o.call(this,s,a,i);return m?d||u:d}return!m||u}))),r.__}function G(t,e){var n=qe(3);!Y.__s&&hn(n.__H,e)&&(n.__P=!0,n.__=t,n.u=e,ne.__H.__h.push(n))}function U(t,e){var n=qe(4);!Y.__s&&hn(n.__H,e)&&(n.__P=!1,n.__=t,n.u=e,ne.__h.push(n))}function J(t){return Et=5,R(function(){return{current:t}},[])}function R(t,e){var n=qe(7);return hn(n.__H,e)&&(n.__=t(),n.__H=e),n.__}function fn(t){var e=qe(10),n=k();return e.__=t,ne.componentDidCatch||(ne.componentDidCatch=function(o,r){e.__&&e.__(o,r),n[1](o)}),[n[0],function(){return n[1]()}]}function xe(){for(var t=qe(11),e=ne.__v;!t.__;){var n=e.__c||e,o=n.__m||!e.__&&(n.__m=["P0",0]);o&&(t.__=o[0]+"-"+o[1]++),e=e.__}return t.__}function po(t){for(var e,n=[],o=function(){try{ut(e)}catch(r){t?Y.__e(r,{__:(e=e.__P)&&e.__v}):(e.__c=function(){throw r},n.push(e))}};e=Ct.shift();)o();Ct=n}function Is(){var t;do for(po(1);t=uo.shift();){var e=t.__H;if(t.__P&&e)try{e.__h.some(ut),e.__h.some(dn),e.__h=[]}catch(n){e.__h=[],Y.__e(n,t.__v)}}while(Ct.length)}Y.__k=po,Y.__r=function(t){oo&&oo(t);var e=t.__c,n=e.__H;n&&(ne==e?e.__h=[]:(n.__h.some(ut),n.__h.some(dn)),n.__h=[],n.__.some(function(o){o.__N&&(o.__=o.__N),o.u=o.__N=void 0})),ne=e,lo=0},Y.diffed=function(t){so&&so(t);var e=t.__c;e&&e.__H&&(e.__H.__h.length&&co(uo.push(e)),e.__H.__.some(function(n){n.u&&(n.__H=n.u)})),ne=null},Y.__c=function(t,e){e.some(function(n){try{n.__h.some(ut),n.__h=n.__h.filter(function(o){return!o.__||dn(o)})}catch(o){n.__h=[function(){throw o}]}}),ro&&ro(t,e)},Y.unmount=function(t){ao&&ao(t);var e,n,o=t.__c;o&&o.__H&&(o.__H.__.some(function(r){try{if(r.__P&&r.__c){if(n===void 0){for(n=t.__;n&&(!n.__c||!n.__c.__P);)n=n.__;n=n&&n.__c}r.__P=n,co(Ct.push(r))}else ut(r)}catch(s){e=s}}),o.__H=void 0,e&&Y.__e(e,o.__v))};var io=typeof requestAnimationFrame=="function";function js(t){var e=function(){clearTimeout(n),io&&cancelAnimationFrame(o),setTimeout(t)},n=setTimeout(e,35),o=io&&requestAnimationFrame(e)}function co(t){t!=1&&no==Y.requestAnimationFrame||((no=Y.requestAnimationFrame)||js)(Is)}function ut(t){var e=t.__c;typeof e=="function"&&(t.__c=void 0,e())}function dn(t){t.__c=t.__()}function hn(t,e){return!t||t.length!=e.length||e.some(function(n,o){return!mn(n,t[o])})}function mo(t,e){return typeof e=="function"?e(t):e}var l=Wn.bind(Yn),fe=({on:t,draw:e})=>R(e,t);var Us=2,Bs=200,$n=class{#n;#t=[];#s=0;constructor(e){this.publish=e}want(e){if(clearTimeout(this.#s),this.#n=e,!e)return this.#e(1/0);this.#o(),this.#s=setTimeout(()=>{this.#e(this.#t.length-(this.#n?0:1)),this.#o()},Bs)}#e(e){for(let n of this.#t.splice(0,e))n.abort()}async#o(){let e=this.#n;if(!e||this.#t.length>=Us)return;this.#n=void 0;let n=new AbortController;this.#t.push(n);let o=await e.load(n.signal).then(r=>({value:r}),r=>({error:r}));n.signal.aborted||(this.#e(this.#t.indexOf(n)),this.#t.shift(),this.#o(),this.publish({key:e.key,...o}))}};function ee(t,e){let[n,o]=k({}),[r,s]=k(0),a=R(()=>new $n(o),[]),i=t===void 0?void 0:JSON.stringify([t,r]);U(()=>{a.want(i===void 0?void 0:{key:i,load:e}),i===void 0&&n.key&&o({})},[i]),G(()=>()=>a.want(void 0),[]);let c=()=>s(m=>m+1);return i===void 0?{busy:!1,reload:c}:{value:n.value,error:n.error,busy:n.key!==i,reload:c}}var oe=(t,e)=>ee(t&&[t,e],n=>q(t??"",{json:e,signal:n}));function Re(t,e){let n=R(()=>({}),[t]),[o,r]=k({});return G(()=>{let s=setTimeout(r,e,n);return()=>clearTimeout(s)},[n]),o===n}function fo(t,e){let n=R(()=>({text:t,time:0}),[]),[,o]=k({}),r=n.time+e-performance.now();return t!==n.text&&r<=0&&Object.assign(n,{text:t,time:performance.now()}),U(()=>{let s=t===n.text?0:setTimeout(o,r+1,{});return()=>clearTimeout(s)}),n.text}function ge(){let[t,e]=k({});return{...t,run:async o=>{e({busy:!0});try{e({message:await o()??void 0})}catch(r){e({error:r})}},clear:()=>e({})}}var Fs=250;function B(t,e){let n=String(new URLSearchParams(e)).replaceAll("%2C",",");return`#/${t}${n&&"?"}${n}`}function Hs(t){let[,e,n]=/^#?\/?([^?]*)\??(.*)$/s.exec(t)??[];return{page:e||"explore",query:new URLSearchParams(n)}}function ho(){let[t,e]=k(location.hash),n=R(()=>({timer:0,open:!1}),[]);G(()=>{let r=()=>{clearTimeout(n.timer),n.open=!1,e(location.hash)};return addEventListener("popstate",r),()=>removeEventListener("popstate",r)},[]);let o=(r,s,a=!1)=>{let i=B(r,s);e(i),n.open||history[a||i===location.hash?"replaceState":"pushState"](null,"",i),n.open||=!a,clearTimeout(n.timer),n.timer=setTimeout(()=>{n.open=!1,history.replaceState(null,"",i)},Fs)};return[R(()=>Hs(t),[t]),o]}var Ws={plus:"M8 3v10M3 8h10",minus:"M3 8h10",fit:"M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",close:"M4 4l8 8M12 4l-8 8",swap:"M5 13V3M2.5 5.5L5 3l2.5 2.5M11 3v10M8.5 10.5L11 13l2.5-2.5",download:"M8 2v8M4.5 7L8 10.5 11.5 7M3 13.5h10",upload:"M8 11V3M4.5 6L8 2.5 11.5 6M3 13.5h10",copy:"M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",drill:"M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM10.5 10.5L14 14M5 7h4M7 5v4",moon:"M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",sun:"M8 11a3 3 0 1 0 0-6 3 3 0 0 0 0 6zM8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1"},Ve=({name:t})=>l`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${Ws[t]} /></svg>`;var $o=t=>typeof t=="string"?[t,t]:t;function ce({label:t,value:e,options:n,onChange:o,inline:r,hideLabel:s}){let a=xe();return l`<div class=${r?"field inline":"field"}>
    <label for=${a} class=${s?"unseen":"name"} title=${t}>${t}</label>
    <select id=${a} value=${e} onChange=${i=>o(i.currentTarget.value)}>
      ${n.map($o).map(([i,c])=>l`<option key=${i} value=${i}>${c}</option>`)}
    </select>
  </div>`}function he({label:t,onInput:e,...n}){let o=xe();return l`<div class="field">
    <label for=${o} class="name">${t}</label>
    <input id=${o} type="text" spellcheck=${!1} autocomplete="off" ...${n}
      onInput=${r=>e(r.currentTarget.value)} />
  </div>`}function pt({label:t,value:e,options:n,onChange:o}){let r=xe();return l`<div class="segments" role="radiogroup" aria-label=${t}>
    ${n.map($o).map(([s,a])=>l`<label key=${s}>
        <input type="radio" class="veiled" name=${r} checked=${s===e} onChange=${()=>o(s)} /><span>${a}</span>
      </label>`)}
  </div>`}var ye=({icon:t,label:e,onClick:n,disabled:o})=>l`<button type="button" class="icon-button" aria-label=${e} title=${e} disabled=${o} onClick=${n}>
    <${Ve} name=${t} />
  </button>`,ke=({colour:t})=>l`<span class="swatch" style=${{background:t}}></span>`;function _n({icon:t,label:e,items:n}){let[o,r]=k(!1),s=J(null),a=()=>{r(!1),s.current?.focus()};U(()=>{if(!o)return;let c=u=>s.current?.parentElement?.contains(u.target)||r(!1),m=new AbortController;for(let u of["pointerdown","focusin"])addEventListener(u,c,{signal:m.signal});return()=>m.abort()},[o]);let i=c=>{a(),c()};return l`<div class="menu" onKeyDown=${c=>c.key==="Escape"&&a()}>
    <button type="button" ref=${s} aria-expanded=${o} onClick=${()=>r(!o)}>
      <${Ve} name=${t} />${e}
    </button>
    ${o&&l`<div class="menu-items">
        ${n.map(([c,m])=>l`<button type="button" onClick=${()=>i(m)}>${c}</button>`)}
      </div>`}
  </div>`}function Ge({title:t,action:e,onSubmit:n,onCancel:o,children:r}){let s=J(null),a=xe();return U(()=>{let i=document.activeElement;return s.current?.showModal(),()=>i?.focus()},[]),l`<dialog ref=${s} aria-labelledby=${a} onClose=${o}>
    <form class="stack" onSubmit=${gn(n)}>
      <h2 id=${a}>${t}</h2>
      ${r}
      <div class="row end">
        <button type="button" onClick=${o}>Cancel</button><button class="primary">${e}</button>
      </div>
    </form>
  </dialog>`}function Le({what:t,onDelete:e}){let[n,o]=k(!1);return l`<button type="button" aria-label="Delete ${t}" onClick=${()=>o(!0)}>Delete</button>
    ${n&&l`<${Ge} title="Delete ${t}?" action="Delete" onSubmit=${()=>{o(!1),e()}} onCancel=${()=>o(!1)}>
        <p>It is removed from the server, for everyone.</p>
      <//>`}`}var gn=t=>e=>{e.preventDefault(),t()};function Ee({label:t,columns:e,rows:n,numeric:o=[]}){let r=s=>o.includes(s)?"number":void 0;return l`<div class="scroll" tabindex="0" role="group" aria-label=${t}>
    <table>
      <thead><tr>${e.map((s,a)=>l`<th scope="col" class=${r(a)}>${s}</th>`)}</tr></thead>
      <tbody>
        ${n.map(s=>l`<tr>${s.map((a,i)=>l`<td class=${r(i)}>${a}</td>`)}</tr>`)}
      </tbody>
    </table>
  </div>`}var zs=["","k","M","G","T"],go=t=>t!==0&&(Math.abs(t)<1e-4||Math.abs(t)>=1e15),pe=(t,e)=>Number(t.toPrecision(e));function te(t,e=3){let n=pe(t,e);if(go(n))return n.toExponential();let o=Math.max(0,Math.floor(Math.log10(Math.abs(n))/3));return pe(n/1e3**o,e)+zs[o]}var De=t=>te(t,12),Ks=t=>te(t,pe(t,9)===pe(t,13)?9:3),Ze=(t,e)=>e.map(n=>`${n} = ${Ks(t[n])}`),se=t=>go(t)?De(t):String(pe(t,12)).replace(/\d+/,e=>e.replace(/\B(?=(\d{3})+$)/g,",")),me=(t,e)=>`${se(t)} ${e}${t===1?"":"s"}`,[Ye,Xe]=[6e4,36e5],_o=[["\xB5s",.001,.1],["ms",1,999.5],["s",1e3,2*Ye],["min",Ye,2*Xe],["h",Xe,1/0]];function K(t){let[e,n]=_o.find(([,,o])=>t>0&&t<o)??_o[1];return`${te(t/n)}\xA0${e}`}var Ie=(t,e)=>e==="money"?`${te(t)}\xA0a\xA0run`:K(t),$e=(t,e)=>e==="money"?t.money??0:t.time_ms,Pt=([t,e])=>`${K(t)} to ${K(e)}`;function X(t){return t>0&&t<.001?"<0.1%":`${t<.0995?Number((t*100).toFixed(1)):se(Math.round(t*100))}%`}function je(t,e,n){let o=n==="money";return t<=e?o?"as cheap":"as fast":e===0?o?"dearer":"slower":t>=2*e?`${te(pe(t/e,2))}\xD7 as ${o?"dear":"slow"}`:`${X(t/e-1)} ${o?"dearer":"slower"}`}var Vs={"":0,"%":-2,k:3,m:6,g:9,b:9,t:12};function yo(t){let[,e,n]=/^(.*?)([%kmgbt]?)$/.exec(t.toLowerCase().replace(/[\s_]/g,""))??[],r=/^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(e)?e.replaceAll(",",""):e.replace(",","."),s=pe(Number(r)*10**Vs[n],15);return r&&Number.isFinite(s)?s:void 0}var Gs=3e3,V=({label:t="Loading"})=>l`<div class="state loading" role="status"><span class="spinner"></span>${t}…</div>`,le=({title:t,children:e})=>l`<div class="state"><strong>${t}</strong>${e}</div>`,de=({text:t})=>t.split(/`([^`]*)`/).map((e,n)=>n%2?l`<code>${e}</code>`:e);function P({error:t,retry:e,children:n}){let o=t instanceof be&&[400,404,422].includes(t.status);return l`<div class="notice error" role="alert">
    <p><${de} text=${t.message} /></p>
    ${e&&!o&&l`<button type="button" onClick=${e}>Try again</button>`}
    ${n}
  </div>`}function Ue({action:t}){let{busy:e,error:n,message:o,clear:r}=t;return G(()=>{let s=o?setTimeout(r,Gs):0;return()=>clearTimeout(s)},[o]),l`<div class="toasts" role="status">
    ${e&&l`<p class="toast loading"><span class="spinner"></span>Working…</p>`}
    ${o&&l`<p class="toast">${o}</p>`}
    ${n&&l`<${P} error=${n}><button type="button" onClick=${r}>Dismiss</button><//>`}
  </div>`}function At({label:t,text:e,error:n,onInput:o,onSave:r}){let s=xe(),a=J(null),[i,c]=k(0),m=e.split(`
`),u=n instanceof be&&n.line?Math.min(n.line,m.length):void 0,d=()=>c(a.current?.scrollTop??0);U(d,[e]);function f(h){h.key!=="s"||!(h.ctrlKey||h.metaKey)||(h.preventDefault(),r())}function p(){let h=m.slice(0,(u??1)-1).reduce((v,{length:y})=>v+y+1,0);a.current?.setSelectionRange(h,h),a.current?.focus()}return l`<div class="editor">
      <div class="gutter" aria-hidden="true" style=${{top:`${-i}px`}}>
        ${m.map((h,v)=>v+1).join(`
`)}
        ${u&&l`<mark style=${{"--line-number":u}}>${u}</mark>`}
      </div>
      <textarea ref=${a} aria-label=${t} aria-invalid=${!!n} aria-describedby=${s} wrap="off"
        spellcheck=${!1} autocapitalize="off" value=${e} onScroll=${d} onKeyDown=${f}
        onInput=${h=>o(h.currentTarget.value)} />
    </div>
    <div id=${s} role="status" class="diagnosis">
      ${n&&l`<p class="notice error"><span>
          ${u&&l`<button type="button" class="link" onClick=${p}>Line ${u}</button>: `}
          <${de} text=${n instanceof be?n.withoutLine:n.message} />
        </span></p>`}
    </div>`}var Js={text:`[{"id": "orders", "class": "DataSet", "rows": 250000}]
`,etag:null,type:null};function vo({name:t,onOpen:e,onEdited:n}){let o=oe("/catalog/documents"),r=ee(t??void 0,async i=>t?vt(H`/catalog/documents/${t}`,i):Js);function s(i){o.reload(),n(),e(i)}let a=o.error??r.error;return l`<section class="card stack" aria-label="Documents">
    <div class="spread"><h2>Documents</h2><button type="button" onClick=${()=>e("")}>New document</button></div>
    <div class="chips">
      ${o.value?.documents.map(i=>l`<button type="button" class="chip" aria-pressed=${i.name===t} onClick=${()=>e(i.name===t?void 0:i.name)}>
            <span class="name">${i.name}</span>
          </button>`)}
    </div>
    ${o.value?.documents.length===0&&t===null&&l`<p class="muted">None yet. A document describes data sets or systems in JSON, Turtle or RDF/XML.</p>`}
    ${a&&l`<${P} error=${a} retry=${o.error?o.reload:r.reload} />`}
    ${r.busy?l`<${V} />`:r.value&&l`<${qs} key=${t} name=${t} stored=${r.value} onEdited=${s} />`}
  </section>`}function qs({name:t,stored:e,onEdited:n}){let[o,r]=k(t),[s,a]=k(e.text),[i,c]=k(e),m=ge(),u=H`/catalog/documents/${o.trim()}`,d=()=>m.run(async()=>{if(!o.trim())throw new Error("Give the document a name.");let p={"Content-Type":i.type??"text/plain",...Oe(i.etag)},h=await W(u,{method:"PUT",body:s,headers:p});c({...i,text:s,etag:h.headers.get("ETag")}),n(o.trim())}),f=()=>m.run(async()=>{await W(u,{method:"DELETE"}),n()});return l`<div class="stack short">
    ${!t&&l`<${he} label="Name of the document" value=${o} onInput=${r} />`}
    <${At} label="The document" text=${s} error=${m.error} onInput=${a} onSave=${d} />
    <div class="row end">
      ${t&&l`<${Le} what="the document ${t}" onDelete=${f} />`}
      <button type="button" class="primary" disabled=${!!t&&s===i.text} onClick=${d}>Save</button>
    </div>
  </div>`}var Nt=({system:t,variant:e})=>e?`${t} \xB7 ${e}`:t;function mt(t,e){let[n,o]=[t,e].map(({steps:s})=>new Map(s.map(a=>[a.operator,a]))),r=s=>JSON.stringify([s?.system,s?.variant,s?.inputs,s?.path_order]);return[...new Set([...n.keys(),...o.keys()])].map(s=>({operator:s,from:n.get(s),to:o.get(s)})).filter(s=>r(s.from)!==r(s.to))}function Rt(t,e,n){if(e==="plan")return t.id;let o=t.systems.map(r=>e==="type"&&n.systems[r]?.type||r);return[...new Set(o)].sort().join(" + ")}function Lt(t,e){let n=mt(e,t);if(n.length===0)return"other transfers";let{operator:o,from:r,to:s}=n[0],a=n.length>1?` and ${me(n.length-1,"more change")}`:"";return s?r?.system!==s.system?`${o} on ${s.system}${a}`:r.variant===s.variant?`${o} reordered${a}`:`${o} by ${s.variant??"plain"}${a}`:`no ${o}${a}`}var Ys=750,bo=5;function xo(){let{value:t,error:e,busy:n,reload:o}=oe("/watches"),r=ge(),s=e&&"status"in e&&[401,403].includes(Number(e.status));G(()=>{if(n||s)return;let i=setInterval(()=>document.hidden||o(),Ys);return()=>clearInterval(i)},[n,t,e]);let a=i=>r.run(async()=>{await W(H`/watches/${i}`,{method:"DELETE"})});return l`<section class="card stack" aria-label="Watches">
    <div class="spread"><h2>Watches</h2>${t&&l`<span class="tag live">Live</span>`}</div>
    ${e?l`<${P} error=${e} retry=${o} />`:!t&&l`<${V} />`}
    ${t?.watches.length===0&&l`<${le} title="No watches yet">
        <p>A watch tells you when another plan wins. Choose “Watch this answer” in <a href=${B("explore")}>Explore</a>.</p>
      <//>`}
    ${t?.watches.map(i=>l`<${Xs} key=${i.name} watch=${i} onDelete=${()=>a(i.name)} />`)}
    <${Ue} action=${r} />
  </section>`}var Qe=t=>t?.systems.join(" + ");function Xs({watch:t,onDelete:e}){let{name:n,revision:o,plan:r,at:s,question:a}=t,i=oe(H`/watches/${n}/changes?after=${Math.max(0,o-bo)}&limit=${Math.min(o,bo)}`).value?.changes??[],c=[a.process,a.model].filter(m=>typeof m=="string"&&!m.includes(`
`));return l`<article class="watch stack" aria-label=${n}>
    <div class="spread"><h3>${n}</h3><div><${Le} what="the watch ${n}" onDelete=${e} /></div></div>
    <p>Recommends <strong>${Qe(r)}</strong>, with ${K(r.time_ms)}.</p>
    <p class="small muted">${[c.join(" on "),Ze(s,Object.keys(s)).join(", ")].filter(Boolean).join(": ")}</p>
    ${t.error&&l`<${P} error=${new Error(t.error)} />`}
    <div role="log" aria-label="Changes of ${n}">
      ${i.toReversed().map(m=>l`<p key=${m.revision} class="change ${m.type}">
          <time class="small muted" dateTime=${m.time}>${new Date(m.time).toLocaleString("en",{dateStyle:"medium",timeStyle:"medium"})}</time>
          <span><${de} text=${Zs(m)} /></span>
        </p>`)}
    </div>
  </article>`}function Zs({type:t,old_plan:e,new_plan:n,saving:o,saving_ms:r,error:s}){return t==="failed"?`Cannot be answered: ${s}`:t==="recovered"?"Can be answered again.":!e||!n?`Started with ${Qe(n)}.`:`Plan changed: ${Qe(e)===Qe(n)?`${Lt(n,e)}`:`${Qe(e)} \u2192 ${Qe(n)}`}${o==null||r==null?"":`, which saves ${K(r)} (${X(o)})`}.`}var ko="search Resource r register r",wo="search System s register s where s.transactional = true",dt=50,vn=t=>t.split(/[#/]/).at(-1)||t;function So({query:t,navigate:e}){let[n,o]=k(0),r=t.get("rule")||ko,s=t.get("id"),a=Math.max(0,Math.floor(Number(t.get("offset")))||0),[i,c]=k(r);G(()=>c(r),[r]);let m=u=>l`<a href=${B("catalog",{rule:r,id:u})} title=${u}>${vn(u)}</a>`;return l`<div class="page wide-first">
    <div class="stack">
      <section class="card stack" aria-label="Resources">
        <h2>Resources</h2>
        <${Qs} key=${n} rule=${r} />
        <form class="row bottom rule" onSubmit=${gn(()=>e("catalog",{rule:i}))}>
          <${he} label="Rule" value=${i} onInput=${c} /><button class="primary">Search</button>
        </form>
        <p class="small muted">For example: <a href=${B("catalog",{rule:wo})}><code>${wo}</code></a></p>
        ${s?l`<${tr} key="${n} ${s}" id=${s} rule=${r} link=${m} />`:l`<${er} key="${n} ${a} ${r}" rule=${r} offset=${a} link=${m} />`}
      </section>
      <${vo} name=${t.get("document")} onEdited=${()=>o(n+1)}
        onOpen=${u=>e("catalog",{rule:r,...u!==void 0&&{document:u}})} />
    </div>
    <${xo} />
  </div>`}function Qs({rule:t}){let e=oe("/catalog/classes").value?.classes??[],n=({name:r})=>/^[A-Za-z]\w*$/.test(r)&&e.filter(s=>s.name===r).length===1,o=e.map(r=>[`${r.name} ${se(r.resources)}`,`search ${n(r)?r.name:`<${r.id}>`} r register r`]);return l`<nav class="chips" aria-label="Classes">
    ${[["All",ko],...o].map(([r,s])=>l`<a class="chip" href=${B("catalog",{rule:s})} aria-current=${s===t}><span class="name">${r}</span></a>`)}
  </nav>`}var yn=(t,e)=>t.map((n,o)=>l`${o>0&&", "}${typeof n=="object"?e(n.id):String(n)}`);function er({rule:t,offset:e,link:n}){let{value:o,error:r,reload:s}=oe("/catalog/search",{rule:t,limit:dt,offset:e});if(r)return l`<${P} error=${r} retry=${s} />`;if(!o)return l`<${V} />`;if(o.total===0)return l`<${le} title="No resource matches">Loosen the rule, or add a document below.<//>`;let a=o.resources.map(({id:c,classes:m,properties:u})=>[n(c),m.map(vn).join(", "),l`<div class="facts">
      ${Object.entries(u).map(([d,f])=>l`<span><span class="muted">${d}</span> ${yn(f.slice(0,8),n)}${f.length>8&&", \u2026"}</span>`)}
    </div>`]),i=(c,m)=>l`<a href=${B("catalog",{rule:t,offset:String(c)})}>${m}</a>`;return l`<${Ee} label="Search results" columns=${["Resource","Class","Properties"]} rows=${a} />
    <p class="row small">
      <span class="muted" role="status">${o.total>dt&&`${e+1} to ${e+a.length} of `}${me(o.total,"resource")}</span>
      ${e>0&&i(Math.max(0,e-dt),"Previous")}${e+dt<o.total&&i(e+dt,"Next")}
    </p>`}function tr({id:t,rule:e,link:n}){let{value:o,error:r,reload:s}=oe(`/catalog/resource?${new URLSearchParams({id:t})}`),a=o&&[["Class",o.resource.classes.map(vn).join(", ")],...Object.entries(o.resource.properties).map(([i,c])=>[i,yn(c,n)]),["Described by",o.sources.join(", ")],["Referenced by",o.referenced_by.length?yn(o.referenced_by.map(i=>({id:i})),n):"nothing"]];return l`<div class="spread"><h3>${t}</h3><a href=${B("catalog",{rule:e})}>Back to the results</a></div>
    ${r&&l`<${P} error=${r} retry=${s} />`}
    ${a?l`<${Ee} label="Properties" columns=${["Property","Value"]} rows=${a} />`:!r&&l`<${V} />`}`}var Mo=t=>`?${new URLSearchParams(Object.entries(t).filter(([,e])=>e))}`,nr=8e6,Dt=({name:t,size:e})=>/\.ya?ml$/i.test(t)||/\.json$/i.test(t)&&e<nr;function or(t,e){try{let{systems:n,operators:o}=JSON.parse(t);return n?"model":o&&"process"}catch{return/\.json$/i.test(e.name)?void 0:/^["']?systems["']?\s*:/m.test(t)?"model":"process"}}async function Oo(t,e){let n=Dt(t)?await t.text():"",o=n&&or(n,t);if(o)return o==="model"?rr(n,e.model):To(n,t);let r=`/imports${Mo({system:e.system,name:e.process})}`,s=/\.(csv|tsv|parquet)$/i.test(t.name)?void 0:await q(r,{body:t}).catch(sr),a=H`/models/${e.model}/runs`;if(!s){let u=e.process&&(await ue("processes")).includes(e.process);return{summary:"Added as a run log.",fit:await q(a+Mo({column:e.columns,process:u?e.process:""}),{body:t})}}let i=await W(r,{body:t,headers:{Accept:"text/csv"}}),c=await q(a,{body:await i.blob()}),m=s.process?await To(s.process,t):void 0;return{summary:`Imported ${me(s.runs,"run")} from ${s.from}. ${m?.summary??""}`,notes:s.notes,process:m?.process,fit:c}}function sr(t){if(!(t instanceof be&&t.code==="unsupported_media_type"))throw t}async function To(t,e){let n=(await q("/validations/process",He(t))).name||e.name.replace(/\.\w+$/,"");return(await ue("processes")).includes(n)?{summary:`The stored process \`${n}\` stays as it is.`,process:n}:(await W(H`/processes/${n}`,{method:"PUT",...He(t,Oe(null))}),{summary:`Saved the process \`${n}\`.`,process:n})}async function rr(t,e){if((await ue("models")).includes(e))throw new Error(`The model \`${e}\` exists. Type a new name above, and drop the file again.`);return await W(H`/models/${e}`,{method:"PUT",...He(t,Oe(null))}),{summary:`Saved as the model \`${e}\`.`}}var xn="56b4e9 e69f00 009e73 cc79a7 0072b2 f0e442 d55e00 771144 00eebb 223399 665500 aa3377 bbccff 99bb88".split(" "),bn=8,Eo=.618034,et=t=>[1,3,5].map(e=>parseInt(t.slice(e,e+2),16)),Co=t=>`#${t.map(e=>Math.round(e).toString(16).padStart(2,"0")).join("")}`;function ft(t,e,n){let o=et(e);return Co(et(t).map((r,s)=>r+(o[s]-r)*n))}function wn(t){if(t<xn.length)return`#${xn[t]}`;let e=[130,185,155][t%3];return Co([0,1,2].map(n=>e+62*Math.cos(2*Math.PI*(t*Eo-n/3))))}function ar(t,e){if(e===0)return t;let n=.12+.4*(1-Math.ceil(e/2)*(1-Eo)%1),o=e>4?ft(t,wn(xn.length+e),.25):t;return e%2?ft(o,"#ffffff",n):ft(o,"#101828",n*.7)}var tt=class{#n=new Map;#t=new Map;#s=new Set;#e;#o;#a;constructor(e,n){this.#o=new Set(n.operators.flatMap(({systems:o})=>o?.length===1?o:[])),this.#e=e,this.#a=e.length+bn}system(e){return this.#e.includes(e)?wn(this.#e.indexOf(e)):this.#r([e])}region(e,{key:n,plan:o}){let r=()=>this.#r(o.systems);return e==="system"?r():this.#i([e,n],()=>{if(e==="type")return r();let s=this.#t.get(r())??0;return this.#t.set(r(),s+1),ar(r(),s)})}all(){for(let n of this.#e)this.#r([...new Set([...this.#o,n])].sort());let e=[...this.#n].map(([n,o])=>[JSON.parse(n)[1],o]);return Object.fromEntries([...this.#e.map(n=>[n,this.system(n)]),...e])}#r(e){return this.#i(["system",e.join(" + ")],()=>{let n=e.length>1?e.filter(s=>!this.#o.has(s)):e,r=[n.length>1?-1:this.#e.indexOf(n[0]??e[0]),...this.#c(e)].find(s=>s>=0&&!this.#s.has(s))??this.#a++;return this.#s.add(r),wn(r)})}#c(e){let n=[...String(e)].reduce((o,r)=>(o*31+r.charCodeAt(0))%1009,0);return Array.from({length:bn},(o,r)=>this.#e.length+(n+r)%bn)}#i(e,n){let o=JSON.stringify(e),r=this.#n.get(o)??n();return this.#n.set(o,r),r}};var Be=1.6,kn=260,It=14,ve=([t,e])=>({left:`${t*100}%`,top:`${(1-e)*100}%`});function ht({parameter:t,unit:e,scale:n}){let o=[e,n==="log"&&"log scale"].filter(Boolean);return o.length?`${t} (${o.join(", ")})`:t}function jt({place:[t,e],size:n,children:o}){let r=t*n.width,s=r+It+kn<=n.width?r+It:Math.max(0,r-It-kn),[a,i]=e>.5?["top",1-e]:["bottom",e],c={width:`${kn}px`,left:`${s}px`,[a]:`${i*n.height+It}px`};return l`<div class="tip" style=${c}>${o}</div>`}var Ut=({zoom:t,reset:e})=>l`<div class="zoom">
    <${ye} icon="plus" label="Zoom in" onClick=${()=>t(Be)} />
    <${ye} icon="minus" label="Zoom out" onClick=${()=>t(1/Be)} />
    <${ye} icon="fit" label="Reset the view" disabled=${!e} onClick=${e} />
  </div>`;var re=(t,e,n)=>Math.min(n,Math.max(e,t));function I({scale:t,min:e,max:n},o){return e===n?.5:t==="log"?Math.log(o/e)/Math.log(n/e):(o-e)/(n-e)}function Sn({scale:t,min:e,max:n},o){return o===1?n:t==="log"?e*(n/e)**o:e+(n-e)*o}function Se(t,e,n){let o=Sn(t,re(e,0,1));for(let r=1;r<16&&e>0&&e<1;r++){let s=pe(o,r);if(s>=t.min&&s<=t.max&&Math.abs(I(t,s)-e)<=n)return s}return o}function Ft(t,e){let n=o=>Math.abs(I(t,pe(e,o))-I(t,e))<=.001;return te(e,[3,4,5,6].find(n)??7)}function Po(t,e,n){let o=Math.abs(e)||1/0,r=Math.max(2e-4*Math.min(o,t.max-t.min),2e-7*Math.abs(e)),s=e+n*r;return pe(s,re(Math.ceil(Math.log10(Math.abs(s)/r))+1,1,15))}var we=({scale:t,values:e})=>({scale:t,min:e[0],max:e[e.length-1]});function Fe({scale:t,min:e,max:n},o){if(!(n>e))return[e];let r=m=>m>=e&&m<=n,s=Math.log10(n/e);if(t==="log"&&s>=.9){let m=[[1,2,5],[1,3]].find(f=>s*f.length*1.2<=o)??[1],u=Math.ceil(s/o);return Bt(Math.floor(Math.log10(e)),Math.ceil(Math.log10(n)),u).flatMap(f=>m.map(p=>+`${p}e${f}`)).filter(r)}let a=(n-e)/o*(t==="log"?Math.sqrt(n/e):1),i=10**Math.floor(Math.log10(a)),c=i*([1,2,5].find(m=>m*i>=a)??10);return Bt(e,n,c).filter(r)}function Ht({scale:t,min:e,max:n},o){let r=[Xe,Ye].find(c=>n>=5*c)??1;if(t!=="log"||r===1)return Fe({scale:t,min:e/r,max:n/r},o).map(c=>c*r);let s=Bt(-3,4,1).map(c=>10**c),a=Bt(0,Math.max(0,Math.log10(n/Xe)),1).map(c=>Xe*10**c),i=[...s,Ye,10*Ye,...a].filter(c=>c>=e&&c<=n);return i.filter((c,m)=>m%Math.ceil(i.length/(o+1))===0)}function Bt(t,e,n){let o=Math.floor(t/n);return Array.from({length:Math.ceil(e/n)-o+1},(r,s)=>pe((o+s)*n,14))}var ir=1e-5;function Wt(t,e,{zoom:n,about:o,shift:r}){let[s,a]=[I(t,e.min),I(t,e.max)],i=Math.max((a-s)/n,ir);if(i>.999)return;let c=re(s+(a-s)*o-i*(o+r),0,1-i);return[Se(t,c,i*1e-5),Se(t,c+i,i*1e-5)]}var zt=500,Mn=(t,e)=>t==null?"\u2013":e(t);function Ao({fit:t,systems:e}){let n=new tt(e,{operators:[]}),o=t.entries.toSorted((r,s)=>(s.median_error??1/0)-(r.median_error??1/0)||0);return l`<section class="card stack" aria-label="Fit">
    <h2>How well it fits</h2>
    <p>
      ${`Fitted to ${me(t.runs,"execution")} from ${me(t.logs,"log")}. `}
      ${t.median_error==null?"That is too few to check the model against runs that it has not seen.":l`On runs that it had not seen, half of its predictions are within <strong>${X(t.median_error)}</strong>
              ${" "}and nine in ten within ${Mn(t.p90_error,X)}.`}
    </p>
    <div class="halves">
      <${cr} points=${t.points} palette=${n} />
      <${Ee} label="Entries, least certain first" columns=${["System","Entry","Runs","Error"]} numeric=${[2,3]}
        rows=${o.slice(0,zt).map(({system:r,entry:s,runs:a,median_error:i})=>[l`<${ke} colour=${n.system(r)} />${r}`,s,se(a),Mn(i,X)])} />
    </div>
  </section>`}function cr({points:t,palette:e}){let n=t.filter(i=>i.measured_ms>0&&i.predicted_ms>0);if(n.length===0)return null;let o=n.flatMap(i=>[i.measured_ms,i.predicted_ms]),r={scale:"log",min:Math.min(...o)/3,max:Math.max(...o)*3},s=Ht(r,5),a=i=>I(r,i)*100;return l`<div class="scatter">
    <div class="plot" role="img" aria-label="Predicted against measured times. A right prediction lies on the diagonal.">
      <svg viewBox="0 0 100 100">
        ${s.map(i=>l`<path class="rule" d="M${a(i)} 0V100M0 ${100-a(i)}H100" />`)}
        ${n.map(({system:i,entry:c,measured_ms:m,predicted_ms:u})=>l`<circle cx=${a(m)} cy=${100-a(u)} r=${n.length>200?.7:1.4} fill=${e.system(i)}>
              <title>${`${i} ${c}: measured ${K(m)}, predicted ${K(u)}`}</title>
            </circle>`)}
        <path d="M0 100L100 0" />
      </svg>
      ${s.map(i=>l`<span class="tick x" style=${ve([I(r,i),0])}>${K(i)}</span>
          <span class="tick y" style=${ve([0,I(r,i)])}>${K(i)}</span>`)}
      <span class="axis-title x">measured</span><span class="axis-title y">predicted</span>
    </div>
  </div>`}function No({normalization:{rows_read:t,rows_kept:e,changes:n,slowdowns:o,weights:r}}){let s=o.filter(({max_share:a,most_instances:i})=>a*i>1);return l`<section class="card stack" aria-label="Normalization">
    <h2>What normalization did</h2>
    <p>It kept ${se(e)} of ${me(t,"row")}.${n.length===0&&" None needed a correction."}</p>
    ${n.length>0&&l`<${Ee} label="Changes" columns=${["Step","Rows","Effect","Why","First at"]} numeric=${[1]}
        rows=${n.map(({step:a,rows:i,effect:c,reason:m,first:u})=>[a,se(i),c,l`<${de} text=${m} />`,u])} />`}
    ${s.map(({system:a,entry:i,most_instances:c,max_share:m})=>l`<p>${`With ${c} instances at once, ${a} ${i??""} took ${te(c*m)}\xD7 as long.`}</p>`)}
    <details>
      <summary>Mean times by operator</summary>
      <${Ee} label="Mean times by operator" numeric=${[3,4,5,6]}
        columns=${["System","Operator","Entry","Runs","Logged","Normalized","Weight (NC)"]}
        rows=${r.slice(0,zt).map(a=>[a.system,a.operator??"\u2013",a.entry,se(a.runs),K(a.logged_ms),K(a.normalized_ms),Mn(a.weight,te)])} />
      ${r.length>zt&&l`<p class="small muted">The first ${zt} of ${se(r.length)}.</p>`}
    </details>
  </section>`}var Tn="my-model";function Ro({query:t,navigate:e,dropped:n,onTaken:o}){let r=t.get("model")??Tn,s=r.trim()||Tn,[a,i]=k({system:"",process:"",columns:""}),[c,m]=k([]),u=J(Promise.resolve()),d=ge(),f=c.filter(({outcome:w,error:M})=>!w&&!M).length,p=ee(f,()=>Promise.all([ue("models"),ue("processes")])),[h=[],v=[]]=p.value??[],y=Re(s,200);function g(w){let M=w.toSorted((S,E)=>Number(Dt(E))-Number(Dt(S))).map(S=>({file:S}));m(S=>[...S,...M]);for(let S of M)u.current=u.current.then(async()=>{let E=await Oo(S.file,{...a,model:s}).then(A=>({outcome:A}),A=>({error:A}));m(A=>A.map(j=>j===S?{...S,...E}:j))})}G(()=>{n&&(o(),g(n))},[n]);function _({currentTarget:w}){g([...w.files??[]]),w.value=""}let x=()=>d.run(async()=>{await W(H`/models/${s}`,{method:"DELETE"}),m([]),p.reload()}),$=(w,M,S)=>l`<${he} label=${M} placeholder=${S} value=${a[w]}
      onInput=${E=>i({...a,[w]:E})} />`,b=h.includes(s);return l`<div class="page narrow-first">
    <section class="card stack" aria-label="Files">
      <h2>Learn costs from your runs</h2>
      <${he} label="Model" list="models" value=${r} placeholder=${Tn}
        onInput=${w=>e("data",{model:w},!0)} />
      <datalist id="models">${h.map(w=>l`<option value=${w} />`)}</datalist>
      <p class="small muted">${b?"Files add to this model's runs.":"The first file creates this model."}</p>
      <label class="drop-zone">
        <${Ve} name="upload" />
        <strong>Drop files here, or choose them</strong>
        <span class="small muted">
          A run log (CSV, Parquet, JSON Lines), PostgreSQL's EXPLAIN ANALYZE, a DuckDB profile, a Spark event log, OTLP traces,
          ${" "}or a process or model in YAML or JSON.
        </span>
        <input type="file" multiple class="unseen" onChange=${_} />
      </label>
      <details>
        <summary>Options</summary>
        ${$("system","System, for an engine's profile","the engine's name")}
        ${$("process","Process","from the file")}
        ${$("columns","Other column names and units","duration_ms=Elapsed:s,system=engine")}
      </details>
      <ul class="uploads" aria-label="Files read" aria-live="polite">${c.toReversed().map(w=>l`<${lr} ...${w} model=${s} />`)}</ul>
    </section>
    <div class="stack">
      ${p.error&&l`<${P} error=${p.error} retry=${p.reload} />`}
      ${b&&y&&!f&&l`<${ur} key=${s} name=${s} processes=${v} uploads=${c}>
          <${Le} what="the model ${s}" onDelete=${x} />
        <//>`}
      ${(f>0||b&&!y||!p.value&&!p.error)&&l`<div class="card"><${V} label=${f?"Normalizing and fitting":"Loading"} /></div>`}
      ${!b&&!f&&p.value&&l`<div class="card"><${le} title="No runs yet">
          <p>Once a file is in, this shows what normalization did to it and how well the model fits.</p>
          <p class="row">${h.slice(0,6).map(w=>l`<a href=${B("data",{model:w})}>See ${w}</a>`)}</p>
        <//></div>`}
    </div>
    <${Ue} action=${d} />
  </div>`}var lr=({file:t,outcome:e,error:n,model:o})=>l`<li>
    <strong>${t.name}</strong>
    ${n?l`<${P} error=${n} />`:l`<p><${de} text=${e?.summary??"Reading\u2026"} /></p>`}
    ${e?.process&&l`<a href=${B("processes",{name:e.process,model:o})}>Edit ${e.process}</a>`}
    ${e?.notes?.map(r=>l`<p class="small muted"><${de} text=${r} /></p>`)}
  </li>`;function ur({name:t,processes:e,uploads:n,children:o}){let{value:r,error:s,reload:a}=ee(t,async d=>{let f=await q(H`/models/${t}`,{signal:d}),p=n.map(({outcome:h})=>h?.fit).findLast(h=>h?.model===t)??(f.fit&&await q(H`/models/${t}/runs`,{signal:d}).catch(h=>h.status===404?void 0:Promise.reject(h)));return{systems:Object.keys(f.systems),fit:p}});if(s)return l`<${P} error=${s} retry=${a} />`;if(!r)return l`<div class="card"><${V} /></div>`;let{systems:i,fit:c}=r,m=new Set([...n.map(({outcome:d})=>d?.process),...c?.normalization.weights.map(({process:d})=>d)??[]]),u=e.filter(d=>m.has(d));return l`<section class="card stack" aria-label="Model">
      <div class="spread"><h2>${t}</h2><div>${o}</div></div>
      <p>It has costs for ${new Intl.ListFormat("en").format(i)||"no system"}.${!c&&" No runs are stored with it."}</p>
      <p class="row">
        ${(u.length?u:e).slice(0,8).map(d=>l`<a class="button ${u.length?"primary":""}" href=${B("explore",{process:d,model:t})}>Explore ${d}</a>`)}
        ${u.length===0&&l`<a class="button" href=${B("processes",{new:"",model:t})}>Write a process</a>`}
      </p>
    </section>
    ${c&&l`<${Ao} fit=${c} systems=${i} /><${No} normalization=${c.normalization} />`}`}var Ce={plan:{title:"Plan diagram",axes:2,help:"Click to pin a point, and again to compare two. Scroll to zoom, then drag to pan."},cost:{title:"Cost surface",axes:2,help:"Drag to rotate, scroll to zoom, click to pin a point."},curves:{title:"Cost curves",axes:1,help:"Each choice's cost along the horizontal axis, with the break-evens."},contours:{title:"Contours",axes:2,help:"Lines of equal cost over the regions."},margin:{title:"Margin",axes:2,help:"How much more the runner-up costs than the winner."},"toss-ups":{title:"Toss-ups",axes:2,help:"Dots mark where the runner-up may well be the better choice."},regret:{title:"Regret",axes:2,help:"How much is lost elsewhere by keeping the plan that wins at the point."},cardinality:{title:"Cardinality",axes:2,help:"How many rows an operator puts out."},compare:{title:"Compare models",axes:2,help:"The regions and costs under two models."},graph:{title:"Plan graph",axes:0,help:"The plan that wins at the point."},difference:{title:"Plan difference",axes:0,help:"The plan at A beside that at B, or else beside the runner-up."},pareto:{title:"Time against money",axes:0,help:"The plans that no other beats in both time and money."}};function On(t){let e=i=>t.get(i)||void 0,n=(i,c)=>c.find(m=>m===t.get(i))??c[0],o=(i,c)=>{let m=e(i)?.split(",").map(Number);return m?.length===c&&m.every(Number.isFinite)?m:void 0},r=i=>[...t].filter(([c])=>c.startsWith(i)).map(([c,m])=>[c.slice(i.length),m]),s=i=>Object.fromEntries(r(i).flatMap(([c,m])=>Number.isFinite(+m)?[[c,+m]]:[])),a=o("camera",3);return{process:e("process")??"",model:e("model")??"",x:e("x"),y:e("y"),kind:n("kind",Object.keys(Ce)),level:n("level",["system","type","plan"]),objective:n("objective",["time","money"]),reduce:o("reduce",1)?.[0]??0,at:s("at."),pinned:t.has("pinned"),second:o("second",2),xRange:o("x_range",2),yRange:o("y_range",2),without:t.getAll("without"),pin:Object.fromEntries(r("pin.")),scale:s("scale."),maxSystems:o("max_systems",1)?.[0],relay:t.has("relay"),camera:a&&[a[0],re(a[1],10,70),re(a[2],.5,6)],operator:e("operator"),otherModel:e("other_model")}}var pr=On(new URLSearchParams);function $t(t){let e=new URLSearchParams;for(let[n,o]of Object.entries(t)){let r=n.replace(/[A-Z]/,s=>`_${s.toLowerCase()}`);if(!(o===void 0||o===pr[n]))if(n==="without")for(let s of t.without)e.append(r,s);else if(typeof o!="object"||Array.isArray(o))e.set(r,String(o));else for(let[s,a]of Object.entries(o))e.set(`${r}.${s}`,String(a))}return e}var nt=(t,e)=>Object.fromEntries(Object.entries(t).filter(([n,o])=>e(n,o)));function En(t,{process:e,model:{systems:n}}){let{parameters:o={},operators:r}=e,s=Pe(e),a=s.find(d=>d===t.x)??(s.length===1?s[0]:void 0),i=s.find(d=>d===t.y&&d!==a),c=d=>Object.hasOwn(n,d),m=d=>r.some(({id:f})=>f===d),u=(d,f)=>d&&f&&f[0]<f[1]&&(f[0]>0||o[d].scale!=="log")?f:void 0;return{...t,x:a,y:i,xRange:u(a,t.xRange),yRange:u(i,t.yRange),second:a&&i?t.second:void 0,kind:Ce[t.kind].axes<=s.length?t.kind:["graph","curves"][s.length],at:nt(t.at,d=>Object.hasOwn(o,d)),without:t.without.filter(c),pin:nt(t.pin,(d,f)=>m(d)&&c(f)),scale:nt(t.scale,c)}}var ot=(t,e,n)=>n===void 0?nt(t,o=>o!==e):{...t,[e]:n},Cn=t=>nt(t,(e,n)=>n&&(typeof n!="object"||Object.keys(n).length)),Kt=({x:t="",y:e=""},n)=>({[t]:n[0],[e]:n[1]});function _e(t,e){let{process:n,model:o,level:r,without:s,pin:a,scale:i,relay:c}=t,m={...t.at,...e&&Kt(t,e)},u=t.objective==="money"&&"money";return Cn({process:n,model:o,at:m,level:r,objective:u,without:s,pin:a,scale:i,relay:c,max_systems:t.maxSystems})}function Je(t){let{x:e,y:n,reduce:o}=t;return{..._e(t),...Cn({x:e,y:n,x_range:t.xRange,y_range:t.yRange,reduce:o})}}var Lo=t=>Je({...t,at:nt(t.at,e=>e!==t.x&&e!==t.y)});function st(t){let{kind:e,camera:n,second:o,otherModel:r}=t,s={cost:{azimuth:n&&(n[0]||360),elevation:n?.[1]},"toss-ups":{kind:"plan",toss_ups:!0},cardinality:{operator:t.operator},difference:{other_at:o&&{...t.at,...Kt(t,o)}},compare:{other_model:r,labels:r&&[t.model,r]}};return{...Je(t),kind:e,...Cn(s[e]??{})}}var Pe=({parameters:t={}})=>Object.keys(t).filter(e=>t[e].min<t[e].max);var Vt=500;function Do(t){let{without:e,objective:n,pin:o,scale:r,maxSystems:s,relay:a}=t.view,i=JSON.stringify([e,n,o,r,s,a]);return l`<section class="controls" aria-label="Question">
    <${dr} ...${t} />
    <${fe} on=${[i]} draw=${()=>l`<${mr} ...${t} />`} />
  </section>`}function mr(t){let{view:e,update:n,model:o}=t,r=Object.keys(o.systems),s=Object.values(o.systems).some(i=>i.price_per_hour||i.price_per_gb),a=i=>n({without:e.without.includes(i)?e.without.filter(c=>c!==i):[...e.without,i]});return l`<fieldset>
      <legend>Systems</legend>
      <div class="chips">
        ${r.map(i=>l`<label class="chip" title=${i}>
            <input type="checkbox" class="veiled" checked=${!e.without.includes(i)} onChange=${()=>a(i)} />
            <${ke} colour=${t.palette.system(i)} /><span class="name">${i}</span>
          </label>`)}
      </div>
    </fieldset>
    <fieldset disabled=${!s&&e.objective==="time"}>
      <legend>Optimize for</legend>
      <${pt} label="Objective" value=${e.objective} options=${[["time","Time"],["money","Money"]]}
        onChange=${i=>n({objective:i})} />
      ${!s&&l`<p class="small muted">Money needs a model with <code>price_per_hour</code>.</p>`}
    </fieldset>
    <${hr} ...${t} systems=${r} />`}function dr({view:t,update:e,process:n,answer:o}){let{x:r,y:s}=t,a=Object.entries(n.parameters??{}),i=Pe(n),c={pinned:!1,second:void 0},m=()=>e({x:s,y:r,xRange:t.yRange,yRange:t.xRange,second:t.second&&[t.second[1],t.second[0]]}),u=g=>g===s?m():e({x:g,xRange:void 0,...c}),d=g=>g===r?m():e({y:g,yRange:void 0,...c}),f=g=>g?i:[["","automatic"],...i],p=xe();function h([g,_]){let $=new Map([...Object.entries(o.value?.at??{}),...Object.entries(t.at)]).get(g)??_.default??Sn(_,.5),b=M=>e(({at:S})=>({at:ot(S,g,M)}));return l`<${fe} key=${g} on=${[$]} draw=${()=>l`<${fr} ...${{name:g,parameter:_,value:$,onChange:b}} />`} />`}let[v,y]=[!0,!1].map(g=>a.filter(([_])=>[r,s].includes(_)===g));return l`${i.length>1&&l`<div class="axis-choice">
      <${ce} label="Horizontal" value=${r??""} options=${f(r)} onChange=${u} />
      <${ye} icon="swap" label="Swap the axes" onClick=${m} />
      <${ce} label="Vertical" value=${s??""} options=${f(s)} onChange=${d} />
    </div>`}
    ${y.length>0&&l`<fieldset><legend>Other parameters</legend>${y.map(h)}</fieldset>`}
    ${v.length>0&&l`<fieldset><legend>The point</legend>${v.map(h)}</fieldset>`}
    ${i.length>1&&l`<div class="slider" title="Gives cells to fewer regions while none costs more than this above its best">
        <label for=${p}>Reduce plans</label>
        <span class="small muted">${t.reduce?`within ${X(t.reduce)}`:"off"}</span>
        <input id=${p} type="range" min="0" max="50" value=${t.reduce*100} aria-valuetext=${X(t.reduce)}
          onInput=${g=>e({reduce:g.currentTarget.valueAsNumber/100})} />
      </div>`}`}function fr({name:t,parameter:e,value:n,onChange:o}){let r=xe(),s=Math.round(re(I(e,n)||0,0,1)*Vt),a=i=>o(Se(e,i.currentTarget.valueAsNumber/Vt,.49/Vt));return l`<div class="slider">
    <label for=${r} class="name" title=${[t,e.unit].filter(Boolean).join(": ")}>${t}${e.unit&&l` <span class="muted">(${e.unit})</span>`}</label>
    <${Io} label="Value of ${t}" value=${n} onChange=${o} />
    <input id=${r} type="range" min="0" max=${Vt} value=${s} aria-valuetext=${se(n)}
      disabled=${e.min===e.max} onInput=${a} />
  </div>`}function Io({label:t,value:e,onChange:n}){let[o,r]=k(void 0),s=o?.over===e?o.text:se(pe(e,9)),a=yo(s);return l`<input type="text" class="number" aria-label=${t} aria-invalid=${a===void 0} value=${s}
    onInput=${c=>r({text:c.currentTarget.value,over:e})}
    onChange=${c=>{if(c.currentTarget.setCustomValidity(a===void 0?"Type a number, such as 0.25, 25% or 250k.":""),a===void 0)return void c.currentTarget.reportValidity();r(void 0),n(a)}} />`}function hr({view:t,update:e,process:n,systems:o}){let r=[Object.keys(t.pin).length,Object.keys(t.scale).length,+!!t.maxSystems+Number(t.relay)],[s,a,i]=r.map(m=>m>0&&l`<span class="tag">${m}</span>`),c=n.operators.filter(({kind:m})=>m!=="choice");return l`<details>
      <summary>Pin operators${s}</summary>
      ${c.map(({id:m,systems:u})=>l`<${ce} inline label=${m} value=${new Map(Object.entries(t.pin)).get(m)??""}
          options=${[["","anywhere"],...u??o]}
          onChange=${d=>e({pin:ot(t.pin,m,d||void 0)})} />`)}
    </details>
    <details>
      <summary>Scale costs${a}</summary>
      <p class="small muted">0.5 makes a system twice as fast.</p>
      ${o.map(m=>l`<div class="field inline">
          <span class="name" title=${m}>${m}</span>
          <${Io} label="Cost factor of ${m}" value=${Object.hasOwn(t.scale,m)?t.scale[m]:1}
            onChange=${u=>e({scale:ot(t.scale,m,u===1?void 0:u)})} />
        </div>`)}
    </details>
    <details>
      <summary>Limit plans${i}</summary>
      <${ce} inline label="Most systems" value=${String(t.maxSystems??"")} options=${[["","any number"],"1","2","3","4"]}
        onChange=${m=>e({maxSystems:Number(m)||void 0})} />
      <label class="check">
        <input type="checkbox" checked=${t.relay} onChange=${()=>e({relay:!t.relay})} />
        Allow transfers through a third system
      </label>
    </details>`}function jo(t){let e=new Map(t.map(p=>[p.id,p.inputs])),n=new Map(t.map(({id:p})=>[p,[]]));for(let p of t)for(let h of p.inputs)n.get(h)?.push(p.id);let o=new Map;function r(p){let h=o.get(p)??Math.max(-1,...(n.get(p)??[]).map(r))+1;return o.set(p,h),h}let s=Math.max(0,...t.map(({id:p})=>r(p)))+1,a=new Array(s).fill(0),i=[];function c(p,h){let v=s-1-p,y={x:a[v]+h/2,layer:v};return a[v]+=h,i.push(y),y}let m=[],u=new Map;function d(p){let h=u.get(p);if(h)return h;let v=c(r(p),1);u.set(p,v);for(let y of new Set(e.get(p)?.filter(g=>e.has(g)))){let g=Array.from({length:r(y)-r(p)-1},(_,x)=>c(r(y)-1-x,.2));m.push({from:y,to:p,spots:[d(y),...g,v]})}return v}for(let{id:p}of t)r(p)===0&&d(p);let f=Math.max(1,...a);for(let p of i)p.x=(p.x+(f-a[p.layer])/2)/f;return{spots:u,edges:m,layers:s,columns:f}}var[_t,Me,$r,_r]=[54,82,63,200];function Pn({label:t,boxes:e,edgeLabel:n}){let{spots:o,edges:r,layers:s,columns:a}=jo(e),i=(s-1)*Me+_t,c={height:`${i}px`,minWidth:`${a*$r}px`,maxWidth:`${a*_r}px`};function m({from:p,to:h,spots:[v,...y]}){let g=`M${v.x*100} ${v.layer*Me+_t}`,_=v.x*100;for(let{x,layer:$}of y){let b=$*Me-(Me-_t)/2;g+=`V${$*Me-Me+_t}C${_} ${b} ${x*100} ${b} ${x*100} ${$*Me}`,_=x*100}return l`<path d=${g} class=${n?.(p,h)?"transfer":void 0} />`}let u=new Set;function d({from:p,to:h,spots:[v,y]}){let g=n?.(p,h);if(!g||u.has(p+g))return null;u.add(p+g);let _={left:`${(v.x+y.x)*50}%`,top:`${y.layer*Me-(Me-_t)/2}px`};return l`<span class="edge-label" style=${_} title="Transfer">${g}</span>`}function f({id:p,detail:h,figure:v,extra:y,colour:g,faint:_}){let{x=0,layer:$=0}=o.get(p)??{},b={left:`${x*100}%`,top:`${$*Me}px`,width:`calc(${100/a}% - 4px)`,"--tint":g};return l`<li key=${p} class=${_?"faint":void 0} style=${b} title=${[p,h,v,y].filter(Boolean).join(`
`)}>
      <strong class="name">${p}</strong><span class="name">${h}</span>
      <span class="figures"><span class="name">${v}</span><span>${y}</span></span>
    </li>`}return l`<div class="scroll graph" tabindex="0" role="group" aria-label=${t}>
    <div style=${c} class=${a>3?"dense":void 0}>
      <svg viewBox="0 0 100 ${i}" preserveAspectRatio="none" aria-hidden="true">${r.map(m)}</svg>
      <ol>${e.map(f)}</ol>
      ${r.map(d)}
    </div>
  </div>`}function gt({label:t,plan:e,palette:n,against:o}){let r=o&&new Set(mt(o,e).map(({operator:c})=>c)),s=new Map(e.steps.map(({operator:c,system:m})=>[c,m])),a=e.steps.map(c=>({id:c.operator,inputs:c.inputs,detail:Nt(c),figure:c.time_ms==null?void 0:K(c.time_ms),extra:`${te(c.rows_out)} ${te(c.rows_out)==="1"?"row":"rows"}`,colour:n.system(c.system),faint:r&&!r.has(c.operator)}));function i(c,m){let u=e.transfers.filter(({operator:f})=>f===c),d=u.findLast(f=>f.to===s.get(m)&&f.reader===m)??u.find(f=>f.to===s.get(m));if(d)return`${d.from===s.get(c)?"":`via ${d.from}, `}${K(d.time_ms)}`}return l`<${Pn} label=${t} boxes=${a} edgeLabel=${i} />`}function Te({scene:{model:t,palette:e},answer:{level:n,best:o},plan:r}){let s=Rt(r,n,t),a=n==="plan"?r.systems.join(" + "):s,i=n==="plan"&&r.id!==o.id&&Lt(r,o);return l`<strong class="choice"><${ke} colour=${e.region(n,{key:s,plan:r})} />${a}</strong>${i&&` (${i})`}`}function Bo({scene:t,answer:e,point:n}){let{view:o,update:r,palette:s}=t,{value:a,error:i,reload:c}=oe("/what-if",{..._e(o,n),best_only:!0}),m=a?mt(e.best,a.best):[];function u(d,f){if(!d)return"does not run";let p=f&&String(d.inputs)!==String(f.inputs);return l`<${ke} colour=${s.system(d.system)} />${d.variant===f?.variant?d.system:Nt(d)}${p&&`, after ${d.inputs.join(" and ")}`}`}return l`<aside class="details card" aria-label="Difference">
    <section>
      <div class="spread">
        <h2>A against B</h2>
        <${ye} icon="close" label="Remove B" onClick=${()=>r({second:void 0})} />
      </div>
      ${i&&l`<${P} error=${i} retry=${c} />`}
      ${!a&&!i&&l`<${V} />`}
      ${a&&l`<${Uo} scene=${t} names="AB" own=${e} other=${a} /><${Uo} scene=${t} names="BA" own=${a} other=${e} />`}
    </section>
    ${a&&m.length===0&&l`<section><p>Every operator runs the same way at both points.</p></section>`}
    ${a&&m.length>0&&l`<section>
          <h2>What differs</h2>
          <${Ee} label="What differs" columns=${["Operator","A","B"]}
            rows=${m.map(({operator:d,from:f,to:p})=>[d,u(f,p),u(p,f)])} />
        </section>
        <section><h2>The plan at A</h2><${gt} label="The plan at A" plan=${e.best} against=${a.best} palette=${s} /></section>
        <section><h2>The plan at B</h2><${gt} label="The plan at B" plan=${a.best} against=${e.best} palette=${s} /></section>`}
  </aside>`}function Uo({scene:t,names:e,own:n,other:o}){let{objective:r,x:s="",y:a=""}=t.view,i=n.best.id!==o.best.id,{value:c,error:m}=oe(i?"/what-if":void 0,{..._e(t.view),at:n.at,plan:o.best,best_only:!0}),u=$e(n.best,r);return l`<div class="side">
    <span class="marker">${e[0]}</span>
    <div>
      <p class="spread"><span><${Te} scene=${t} answer=${n} plan=${n.best} /></span><strong>${Ie(u,r)}</strong></p>
      <p class="small muted">${Ze(n.at,[s,a]).join(", ")}</p>
      ${c&&l`<p class="small">The plan of ${e[1]} is ${je($e(c.best,r),u,r)} here.</p>`}
      ${m&&l`<p class="small">The plan of ${e[1]} has no price here: ${m.message}</p>`}
    </div>
  </div>`}function Fo({view:t}){let[e,n]=k(void 0),o=ge();return l`<button type="button" onClick=${()=>n(t.process)}>Watch this answer</button>
    ${e!==void 0&&l`<${Ge} title="Watch this answer" action="Watch" onSubmit=${()=>o.run(async()=>{if((await ue("watches")).includes(e??""))throw new Error("A watch has that name already.");await W(H`/watches/${e??""}`,{method:"PUT",json:{question:_e(t)},headers:Oe(null)}),location.assign(B("catalog"))})} onCancel=${()=>n(void 0)}>
        <p>The server asks again whenever the process, the model or the catalog changes, and tells you if another plan wins.</p>
        <${he} label="Name of the watch" required value=${e} onInput=${n} />
        ${o.error&&l`<${P} error=${o.error} />`}
      <//>`}`}var Ho=6;function Wo(t){let{view:e,update:n,palette:o}=t,{parameters:r={}}=t.process,s=t.answer.value;if(!s)return null;if(e.second&&e.x&&e.y)return l`<${Bo} scene=${t} answer=${s} point=${e.second} />`;let a=$e(s.best,e.objective);function i({parameter:c,direction:m,value:u,plan:d}){let f=Po(r[c],u,m==="above"?1:-1);return l`<li>
      <button type="button" class="link" title="Move the point just past it" onClick=${()=>n(({at:p})=>({at:ot(p,c,f)}))}>
        ${c} ${m} ${Ft(r[c],u)}
      </button>
      <span><${Te} scene=${t} answer=${s} plan=${d} /></span>
    </li>`}return l`<aside class="details card" aria-label="Plan">
    <section>
      <div class="spread">
        <h2>The plan ${e.pinned?"at A":"here"}</h2>
        ${e.pinned&&l`<${ye} icon="close" label="Unpin A" onClick=${()=>n({pinned:!1})} />`}
      </div>
      <${gt} label="The plan as a graph" plan=${s.best} palette=${o} />
    </section>
    <section><h2>Where the time goes</h2><${gr} scene=${t} expenses=${s.breakdown} /></section>
    <section>
      <h2>Break-evens</h2>
      <ul class="pairs" aria-label="Break-evens">${s.break_evens.map(i)}</ul>
      ${s.break_evens.length===0&&l`<p class="muted">None within the parameters' ranges.</p>`}
    </section>
    ${s.alternatives.length>0&&l`<section>
        <h2>Next best</h2>
        <ul class="pairs">
          ${s.alternatives.map(c=>l`<li class="spread">
              <span><${Te} scene=${t} answer=${s} plan=${c} /></span>
              <span title=${Ie($e(c,e.objective),e.objective)}>${je($e(c,e.objective),a,e.objective)}</span>
            </li>`)}
        </ul>
      </section>`}
    <${yr} answer=${s} switchedOff=${e.without} />
    <section class="row">
      <${Fo} view=${e} /><a href=${B("processes",{name:e.process,model:e.model})}>Edit the process</a>
    </section>
  </aside>`}function gr({scene:t,expenses:e}){let n=Ho+ +(e.length===Ho+1),o=e.slice(n),r=({work:s,operator:a,system:i})=>({startup:`start ${i}`,operator:a,transfer:`${a} \u2192 ${i}`,whole_run:`whole run on ${i}`})[s];return l`<ul class="bars" aria-label="Where the time goes">
      ${e.slice(0,n).map(s=>l`<li title="${r(s)}: ${X(s.share)}">
          <span class="name">${r(s)}</span>
          <span><span class="bar ${s.work}" style=${{width:`${s.share/e[0].share*100}%`,"--tint":t.palette.system(s.system)}}></span></span>
          <span class="amount">${K(s.time_ms)}</span>
        </li>`)}
    </ul>
    ${o.length>0&&l`<p class="small muted">and ${K(o.reduce((s,{time_ms:a})=>s+a,0))} in ${me(o.length,"more part")}</p>`}`}function yr({answer:{best:t,excluded:e},switchedOff:n}){let r={"Beyond the measured data":(t.extrapolations??[]).map(({operator:s,system:a,size:i,value:c,measured:[m,u]})=>`${s??"The whole run"} on ${a}: \`${i}\` is ${te(c)}, but ${te(m)} to ${te(u)} was measured`),"Left out":e.filter(({system:s})=>!n.includes(s)).map(({system:s,reason:a})=>`${s}: ${a}`)};return Object.entries(r).map(([s,a])=>a.length>0&&l`<section><h2>${s}</h2><ul class="notes small">${a.map(i=>l`<li><${de} text=${i} /></li>`)}</ul></section>`)}var vr=.2;function zo(t){let{value:e,error:n,busy:o,reload:r}=t.answer,{view:s,update:a}=t,i=s.without.length+Object.keys(s.pin).length>0||s.maxSystems,c=()=>a({without:[],pin:{},maxSystems:void 0}),m=J(null);return U(()=>{let u=m.current;if(!u)return;let d=new ResizeObserver(()=>u.style.minHeight=`${u.getBoundingClientRect().height}px`);d.observe(u);let f=()=>u.style.minHeight="";return addEventListener("resize",f),()=>{d.disconnect(),removeEventListener("resize",f)}},[]),l`<section ref=${m} class="headline" aria-label="Answer" aria-busy=${o}>
    ${n&&l`<${P} error=${n} retry=${r}>
        ${i&&l`<button type="button" onClick=${c}>Allow every plan</button>`}
      <//>`}
    ${e&&l`<${fe} on=${[e,s.objective,s.x,s.y]} draw=${()=>l`<${br} scene=${t} answer=${e} />`} />`}
  </section>`}function br({scene:t,answer:e}){let{objective:n,x:o,y:r}=t.view,{parameters:s={}}=t.process,{best:a,at:i,runner_up_chance:c}=e,[m]=e.alternatives,u=$e(a,n),d=Ze(i,[o,r].filter(y=>y!==void 0)).join(" and "),f=xr(t,e),p=y=>l`<${Te} scene=${t} answer=${e} plan=${y} />`,h=m?l`The runner-up, ${p(m)}, is ${je($e(m,n),u,n)}.`:"Nothing else can run here.",v=f?l`That changes when ${f.parameter} ${f.direction==="above"?"rises above":"falls below"}
        ${" "}<strong>${Ft(s[f.parameter],f.value)}</strong>, where ${p(f.plan)} wins.`:Object.keys(i).length>0&&"No single parameter changes that within its range.";return l`<p class="verdict">${p(a)} wins${d&&` at ${d}`}, with <strong>${Ie(u,n)}</strong>.</p>
    <p>${h} ${v}</p>
    <p class="row">
      ${a.interval_ms&&l`<span class="tag">90% of runs: ${Pt(a.interval_ms)}</span>`}
      ${(c??0)>=vr&&l`<span class="tag warning">Close call: ${X(c??0)} chance that the runner-up wins</span>`}
      ${e.extrapolated&&l`<span class="tag warning">Beyond the measured data</span>`}
    </p>`}function xr({view:t,process:{parameters:e={}}},{at:n,break_evens:o}){let r=({parameter:s,value:a})=>Math.abs(I(e[s],a)-I(e[s],n[s]))+([t.x,t.y].includes(s)?0:10);return o.toSorted((s,a)=>r(s)-r(a)).at(0)}function Ko(){let t=J(null),[e,n]=k(void 0);return U(()=>{let o=t.current;if(!o)return;let r=()=>{let{clientWidth:a,clientHeight:i}=o;a&&i&&n(c=>c?.width===a&&c.height===i?c:{width:a,height:i})},s=new ResizeObserver(r);return s.observe(o),r(),()=>s.disconnect()},[]),[t,e]}function Vo({request:t,colours:e,label:n}){let{value:o,error:r,busy:s,reload:a}=ee(t,async c=>(await W("/diagrams",{json:{...t,colours:await e(c)},signal:c})).blob()),i=R(()=>o&&URL.createObjectURL(o),[o]);return G(()=>()=>i&&URL.revokeObjectURL(i),[i]),r?l`<${P} error=${r} retry=${a} />`:i?l`<img class="picture" src=${i} alt=${n} aria-busy=${s} />`:l`<${V} />`}async function Gt(t,e){let n=await q("/sweeps",{json:{...t,format:"compact"},signal:e}),{x:o,y:r,level:s,objective:a,regions:i,extrapolated_runs:c,extrapolated_width:m}=n,u=n.money??n.time_ms;return{x:o,y:r,level:s,objective:a,regions:i,noPlanShare:n.no_plan_share,cells:Go(n.runs,o.values.length),extrapolated:c?.length&&m?Go(c,m):void 0,costs:u?wr(u):void 0}}function Go(t,e){let n=new Int32Array(t.reduce((o,r,s)=>o+s%2*r,0));for(let o=0,r=0;o<t.length;o+=2)n.fill(t[o],r,r+=t[o+1]);return{width:e,height:n.length/e,values:n}}function wr(t){let e=atob(t),n=new Uint8Array(e.length);for(let o=0;o<e.length;o++)n[o]=e.charCodeAt(o);return new Float32Array(n.buffer)}var rt=({width:t,height:e},n,o)=>Math.round(o*(e-1))*t+Math.round(n*(t-1));var kr=64;async function Jt({view:t,process:e,palette:n},o){if(Pe(e).length>1){let r=await Gt({...Je(t),resolution:kr,costs:!1},o).catch(()=>{});r?.regions.forEach(s=>n.region(r.level,s))}return n.all()}function Jo({scene:t,size:e}){let{view:n,update:o,process:r,models:s,theme:a}=t,[i,c]=[e.width,e.height+60].map(d=>re(d,320,2400)),m=n.kind==="compare"&&!n.otherModel&&Object.keys(n.scale).length===0,u=n.kind==="pareto"&&t.answer.value&&t.answer.value.best.money==null;return l`${n.kind==="cardinality"&&l`<${ce} inline label="Operator" value=${n.operator??""} options=${[["","the last with rows"],...r.operators.map(({id:d})=>d)]}
      onChange=${d=>o({operator:d||void 0})} />`}
    ${n.kind==="compare"&&l`<${ce} inline label="Compare with" value=${n.otherModel??""}
        options=${[["","unscaled costs"],...s.filter(d=>d!==n.model)]}
        onChange=${d=>o({otherModel:d||void 0})} />`}
    <div class="figure drawn">
      ${m&&l`<${le} title="Nothing to compare yet">Choose another model above, or change a system under “Scale costs”.<//>`}
      ${u&&l`<${le} title="This model has no prices">Give its systems a price_per_hour to weigh time against money.<//>`}
      ${!m&&!u&&l`<${Vo} request=${{...st(n),theme:a,width:i,height:c}} colours=${d=>Jt(t,d)}
          label="${Ce[n.kind].title}. ${Ce[n.kind].help}" />`}
    </div>`}var qt=t=>`'${t.replaceAll("'","'\\''")}'`,qo=(t,e,n)=>[`curl --fail-with-body ${qt(nn(t))}`,yt()&&'-H "Authorization: Bearer $BREAKEVEN_TOKEN"',`-H 'Content-Type: application/json' -d ${qt(JSON.stringify(e))}`,n&&`-o ${n}`].filter(Boolean).join(" "),Yo=(t,e,n)=>[`breakeven ${t} --server ${qt(new URL(".",document.baseURI).href)}`,`--request ${qt(JSON.stringify(e))}`,n&&`-o ${n}`].filter(Boolean).join(" ");function Xo(t){let{view:e,process:n}=t,o=ge(),[r,s]=k(""),a=(h,v,y,g)=>()=>o.run(async()=>{let _=h==="/sweeps"?void 0:await Jt(t),x=await(await W(h,{json:{...v,colours:_,format:g}})).blob(),$=Object.assign(document.createElement("a"),{href:URL.createObjectURL(x),download:`${e.process}-${y}.${g}`});$.click(),setTimeout(URL.revokeObjectURL,6e4,$.href)}),i=h=>()=>o.run(async()=>{try{return await navigator.clipboard.writeText(h()),"Copied"}catch{s(h())}}),c=h=>a("/diagrams",st(e),e.kind,h),m=h=>a("/reports",Je(e),"report",h),u=h=>a("/sweeps",Je(e),"grid",h),d=[["Diagram as SVG",c("svg")],["Diagram as PNG",c("png")],["Report as SVG",m("svg")],["Report as PNG",m("png")],["Report as HTML",m("html")],...Pe(n).length>1?[["Grid as CSV",u("csv")],["Grid as Parquet",u("parquet")]]:[]],f=[["Link to this view",i(()=>new URL(B("explore",$t(e)),location.href).href)],["Question as curl",i(()=>qo("/what-if",_e(e)))],["Question as a command",i(()=>Yo("ask",_e(e)))],["Diagram as curl",i(()=>qo("/diagrams",st(e),"diagram.svg"))],["Diagram as a command",i(()=>Yo("diagram",st(e),"diagram.svg"))]],p=()=>s("");return l`<div class="row exports">
    <${_n} icon="copy" label="Copy" items=${f} /><${_n} icon="download" label="Download" items=${d} />
    <${Ue} action=${o} />
    ${r&&l`<${Ge} title="Copy this" action="Done" onSubmit=${p} onCancel=${p}>
        <textarea readonly rows="6" aria-label="Text to copy" value=${r}
          onFocus=${h=>h.currentTarget.select()} />
      <//>`}
  </div>`}var Zo=12,Sr={type:"Drill into its systems",system:"Drill into its plans",plan:"Zoom to this plan"};function Qo({grid:t,colours:e,onHighlight:n,onDrill:o}){let[r,s]=k(!1),a=t.regions.slice(Zo),i=a.reduce((u,{share:d})=>u+d,0),c=()=>n();function m(u){let d=()=>n(u.key),f=()=>{c(),o(u)};return l`<li key=${u.key}>
      <button type="button" class="entry" title=${Sr[t.level]} onClick=${f}
        onPointerMove=${d} onPointerLeave=${c} onFocus=${d} onBlur=${c}>
        <span class="rank">${u.id+1}</span><${ke} colour=${e[u.id]} />
        <span class="name">${u.label}</span><span class="share">${X(u.share)}</span>
        <${Ve} name="drill" />
      </button>
    </li>`}return l`<div class="legend">
    <ul aria-label="Regions" class=${t.level==="plan"?"wide":""}>
      ${(r?t.regions:t.regions.slice(0,Zo)).map(m)}
    </ul>
    <div class="row small muted">
      ${a.length>0&&l`<button type="button" class="link" onClick=${()=>s(!r)}>
          ${r?"Show fewer":`Show ${me(a.length,"more region")} (${X(i)})`}
        </button>`}
      ${t.noPlanShare>0&&l`<span><span class="swatch none"></span>No plan can run (${X(t.noPlanShare)})</span>`}
      ${t.extrapolated?.values.includes(1)&&l`<span><span class="swatch hatched"></span>Beyond the measured data</span>`}
    </div>
  </div>`}var Mr=4;function Yt(t){let e=t.currentTarget.getBoundingClientRect();return[(t.clientX-e.left)/e.width,(e.bottom-t.clientY)/e.height]}var An=(t,e)=>Math.hypot(t.clientX-e.clientX,t.clientY-e.clientY);function Xt({hover:t,click:e,drag:n,zoom:o}){let r=R(()=>new Map,[]);return{onPointerDown(s){if(s.button!==0)return;s.currentTarget.setPointerCapture(s.pointerId);let a=s.target;r.set(s.pointerId,{event:s,place:Yt(s),target:a,moved:r.size>0})},onPointerMove(s){let a=Yt(s),i=r.get(s.pointerId);if(!i)return t(a);if(!i.moved&&An(s,i.event)<Mr)return;let c=[...r.values()].find(m=>m!==i);if(r.set(s.pointerId,{event:s,place:a,target:i.target,moved:!0}),t(void 0),!c)return n([a[0]-i.place[0],a[1]-i.place[1]],a,i.target);c.moved=!0,o((An(s,c.event)+1)/(An(i.event,c.event)+1),c.place)},onPointerUp(s){let a=r.get(s.pointerId);r.delete(s.pointerId),a&&!a.moved&&e(Yt(s))},onPointerCancel:s=>r.delete(s.pointerId),onPointerLeave:()=>t(void 0),onWheel(s){let a=s.deltaY*(s.deltaMode===WheelEvent.DOM_DELTA_PIXEL?1:32);o(Math.exp(-a*(s.ctrlKey?.01:.002)),Yt(s))&&s.preventDefault()}}}var Nn={ArrowLeft:[-1,0],ArrowRight:[1,0],ArrowDown:[0,-1],ArrowUp:[0,1]},Zt=(t,e)=>n=>{let o=n.key==="="?"+":n.key;n.ctrlKey||n.metaKey||n.altKey||!(o in Nn||o in e)||(n.preventDefault(),o in Nn?t(Nn[o],n.shiftKey):e[o]())};var es=(t,e)=>new Uint32Array(Uint8Array.of(...et(t),e).buffer)[0];function ns({width:t,height:e,values:n},o,r){let s=new ImageData(t,e),a=new Uint32Array(s.data.buffer),i=u=>r===void 0||u===r?255:60,c=Uint32Array.from(o,(u,d)=>es(u,i(d))),m=Uint32Array.from(o,(u,d)=>es(ft(u,"#101828",.45),i(d)));for(let u=0;u<e;u++){let d=(e-1-u)*t;for(let f=0,p=u*t;f<t;f++,p++){let h=n[p],v=f>0&&n[p-1]!==h||u>0&&n[p-t]!==h;h>=0&&(a[d+f]=v?m[h]:c[h])}}return s}function os({width:t,height:e,values:n},o){let[r,s]=[o.width/t,o.height/e],a="";for(let i=0;i<e;i++){let c=n.subarray(i*t,(i+1)*t);for(let m=c.indexOf(1),u;m>=0;m=c.indexOf(1,u)){for(u=m;c[u]===1;)u++;let[d,f,p,h]=[m*r,u*r,(e-i)*s,(e-i-1)*s];a+=`M${d|0} ${p|0}H${f|0}V${h|0}H${d|0}z`}}return a}function ss({width:t,height:e,values:n},o){let[r,s]=[t,0];for(let c=n.indexOf(o);c>=0;c=n.indexOf(o,c+1))r=Math.min(r,c%t),s=Math.max(s,c%t);let[a,i]=[n.indexOf(o),n.lastIndexOf(o)].map(c=>Math.floor(c/t));return[[(r-1)/(t-1),(s+1)/(t-1)],[(a-1)/(e-1),(i+1)/(e-1)]]}var Rn=6,Ln=2;function rs(t,e,n){let[o,r]=[Math.ceil(e.width/Rn),Math.ceil(e.height/Rn)],s=new Int32Array(o*r);for(let u=0;u<s.length;u++)s[u]=t.values[rt(t,u%o/(o-1),Math.floor(u/o)/(r-1))];for(let[u,d]of n){let[f,p]=[Math.round(u*(o-1)),Math.round(d*(r-1))];for(let h=Math.max(0,p-2);h<=Math.min(r-1,p+2);h++)s.fill(-1,h*o+Math.max(0,f-2),h*o+Math.min(o,f+3))}let a=ts(s,1,o),i=ts(s,o,r),c=new Map,m=[];for(let u=0;u<s.length;u++){if(s[u]<0||i[u]<Ln)continue;let d=a[u];for(let h=-Ln;h<=Ln;h++)d=Math.min(d,a[u+h*o]);let f=d*d*Math.sqrt(i[u]);if(f<=(m[s[u]]??0))continue;m[s[u]]=f;let p=[u%o/(o-1),Math.floor(u/o)/(r-1)];c.set(s[u],{place:p,width:2*d*Rn})}return c}function ts(t,e,n){let[o,r]=[new Int32Array(t.length),new Int32Array(t.length)];for(let s=0,a=t.length-1;a>=0;s++,a--){let i=Math.floor(s/e)%n===0;!i&&t[s]===t[s-e]&&(o[s]=o[s-e]+1),!i&&t[a]===t[a+e]&&(r[a]=r[a+e]+1)}return o.map((s,a)=>Math.min(s,r[a]))}var at={left:66,right:16,top:8,bottom:46},as=.025,Qt=({width:t,height:e},n=at.left)=>({width:Math.max(40,t-n-at.right),height:Math.max(40,e-at.top-at.bottom)});function is(t){let{grid:e,colours:n,highlight:o,wholes:r,windows:s,markers:a,onWindows:i,onPick:c,onClear:m,describe:u}=t,d=at.left+28*Math.max(0,Math.ceil((ls(cs(s[1],Qt(t.size)))-6)/4)),f=Qt(t.size,d),[p,h]=k(void 0),v=s.some(({min:T,max:N},ie)=>T!==r[ie].min||N!==r[ie].max),y=([T,N])=>[Se(s[0],T,1/f.width),Se(s[1],N,1/f.height)],g=(T,N=[.5,.5],ie=[0,0])=>i(s.map((Ae,it)=>Wt(r[it],Ae,{zoom:T,about:N[it],shift:ie[it]}))),_=()=>i([]),x=Xt({hover:T=>h(T&&{place:T}),click:T=>c(y(T)),drag(T,N,{dataset:ie}){ie.marker!==void 0?c(y(N),ie.marker):v&&g(1,void 0,T)},zoom(T,N){return(T>1||v)&&g(T,N),T>1||v}}),[$,b]=p?.place??[.5,.5],w=Zt(([T,N],ie)=>{ie?g(1,void 0,[-T/10,-N/10]):h({place:[re($+T*as,0,1),re(b+N*as,0,1)],byKey:!0})},{Enter:()=>c(y([$,b])),Escape:m,"+":()=>g(Be,[$,b]),"-":()=>g(1/Be,[$,b]),0:_}),M=[we(e.x),we(e.y)],S=(T,[N,ie])=>[I(T[0],N),I(T[1],ie)],[E,A]=S(s,[M[0].min,M[1].min]),[j,C]=S(s,[M[0].max,M[1].max]),L={...ve([E,C]),width:`${(j-E)*100}%`,height:`${(C-A)*100}%`},Z=T=>T.every(N=>N>=0&&N<=1),ae=a.map(({name:T,point:N})=>({name:T,place:S(s,N)})).filter(({place:T})=>Z(T)),F=p&&y(p.place),O=F&&S(M,F),z=O&&Z(O)?e.regions[e.cells.values[rt(e.cells,...O)]]:void 0,Q={left:`${d}px`,"--left":`${d}px`,top:`${at.top}px`,width:`${f.width}px`,height:`${f.height}px`};return l`<div class="plot" style=${Q}>
    <${fe} on=${[JSON.stringify([s,f]),e.x.parameter,e.y.parameter]}
      draw=${()=>l`<${Cr} grid=${e} windows=${s} size=${f} />`} />
    <div class="canvas map ${v?"zoomed":""}" tabindex="0" role="application" aria-describedby="figure-help"
      aria-label="Plan diagram over ${e.x.parameter} and ${e.y.parameter}"
      ...${x} onKeyDown=${w} onBlur=${()=>h(void 0)}>
      <div class="layer ${e.noPlanShare>0?"gaps":""}" style=${L}>
        <${Or} grid=${e} colours=${n} highlight=${o} size=${f}
          avoid=${ae.map(({place:T})=>T)} />
      </div>
      ${p?.byKey&&l`<span class="crosshair" style=${ve(p.place)}></span>`}
    </div>
    <div class="markers" ...${x}>
      ${ae.map(({name:T,place:N})=>l`<span class="marker" data-marker=${T} style=${ve(N)}>${T}</span>`)}
    </div>
    <${Ut} zoom=${g} reset=${v?_:void 0} />
    <div aria-live=${p?.byKey?"polite":"off"}>
      ${p&&F&&l`<${jt} place=${p.place} size=${f}>${u(F,z)}<//>`}
    </div>
  </div>`}var Tr=[14,38].flatMap(t=>[14,40,66,92].map(e=>[t,e]));function Or({grid:t,colours:e,highlight:n,size:o,avoid:r}){let s=J(null),{width:a,height:i}=o;U(()=>{s.current?.getContext("2d")?.putImageData(ns(t.cells,e,n),0,0)},[t,e,n]);let c=R(()=>t.extrapolated&&os(t.extrapolated,o),[t,a,i]),m=R(()=>{let u=Tr.map(([d,f])=>[1-d/a,1-f/i]);return[...rs(t.cells,o,[...r,...u])].map(([d,{place:f,width:p}])=>{let h=[t.regions[d].label,String(d+1)].find(v=>Er(v)<=p);return h&&l`<span class="region-label" style=${ve(f)}>${h}</span>`})},[t,a,i,String(r)]);return l`<canvas ref=${s} width=${t.cells.width} height=${t.cells.height}></canvas>
    <svg viewBox="0 0 ${a} ${i}" preserveAspectRatio="none" aria-hidden="true">
      <pattern id="hatch" width="8" height="8" patternUnits="userSpaceOnUse"><path d="M-1 9L9-1" /></pattern>
      ${c&&l`<path class="beyond" d=${c} fill="url(#hatch)" />`}
    </svg>
    ${m}`}var Dn=new OffscreenCanvas(1,1).getContext("2d");Dn&&(Dn.font=`600 12px ${getComputedStyle(document.body).fontFamily}`);var Er=t=>(Dn?.measureText(t).width??1/0)+16,cs=(t,e)=>Fe(t,e.height/48),ls=t=>Math.max(0,...t.map(e=>De(e).length));function Cr({grid:t,windows:[e,n],size:o}){let r=ls(Fe(e,o.width/56));return l`<div class="axes" aria-hidden="true">
    ${Fe(e,o.width/Math.max(44,8*r+14)).map(s=>l`<span class="tick x" style=${ve([I(e,s),0])}>${De(s)}</span>`)}
    ${cs(n,o).map(s=>l`<span class="tick y" style=${ve([0,I(n,s)])}>${De(s)}</span>`)}
    <span class="axis-title x">${ht(t.x)}</span>
    <span class="axis-title y">${ht(t.y)}</span>
  </div>`}var us=4,en=.62;function ps([t,e,n],{width:o,height:r}){let[s,a]=[t,e].map(f=>f*Math.PI/180),[i,c,m,u]=[Math.cos(s),Math.sin(s),Math.cos(a),Math.sin(a)],d=n*Math.min((o-130)/Math.SQRT2,(r-70)/(Math.SQRT2*u+en*m));return(f,p,h)=>{let[v,y,g]=[f-.5,p-.5,(h-.5)*en],_=v*c+y*i,x=r/2-10-d*(g*m+_*u);return[o/2+10+d*(v*i-y*c),x,g*u-_*m]}}function ms(t){let[e,n]=[1/0,0];for(let o of t)o<e&&(e=o),o>n&&(n=o);return e>0&&n>20*e?{scale:"log",min:e,max:n}:{min:0,max:n||1}}function ds({cells:t,costs:e=new Float32Array},{span:n,colours:o,highlight:r,project:s,size:a,density:i}){let c=new ImageData(Math.round(a.width*i),Math.round(a.height*i)),{width:m,height:u,data:d}=c,f=new Float32Array(m*u).fill(-1/0),p=new Int32Array(m*u).fill(-1),h=Uint8Array.from(o.flatMap(et));function v($,b,w){let M=(b.x-$.x)*(w.y-$.y)-(w.x-$.x)*(b.y-$.y);if(!M)return;let S=1/M,[E,A]=[Math.max(0,Math.ceil(Math.min($.x,b.x,w.x))),Math.min(m-1,Math.max($.x,b.x,w.x))],j=Math.min(u-1,Math.max($.y,b.y,w.y));for(let C=Math.max(0,Math.ceil(Math.min($.y,b.y,w.y)));C<=j;C++)for(let L=E;L<=A;L++){let Z=((b.x-L)*(w.y-C)-(w.x-L)*(b.y-C))*S,ae=((w.x-L)*($.y-C)-($.x-L)*(w.y-C))*S,F=1-Z-ae;if(Z<-1e-9||ae<-1e-9||F<-1e-9)continue;let O=C*m+L,z=Z*$.near+ae*b.near+F*w.near,Q=Z*$.i+ae*b.i+F*w.i+.5|0,T=Z*$.j+ae*b.j+F*w.j+.5|0,N=t.values[T*t.width+Q];if(z<f[O]||N<0)continue;f[O]=z,p[O]=T*t.width+Q;let ie=(Z*$.light+ae*b.light+F*w.light)*(Q%24&&T%24?1:.86);for(let Ae=0;Ae<3;Ae++)d[O*4+Ae]=h[N*3+Ae]*ie;d[O*4+3]=r===void 0||N===r?255:60}}let y=($,b)=>I(n,e[b*t.width+$]);function g($,b){let[w,M,S]=s($/(t.width-1),b/(t.height-1),y($,b)),[E,A]=[Math.max($,1),Math.max(b,1)],j=(y(E,b)-y(E-1,b))*t.width*en||0,C=(y($,A)-y($,A-1))*t.height*en||0,L=(.9+.35*C-.25*j)/Math.sqrt(j**2+C**2+1);return{x:w*i,y:M*i,near:S,i:$,j:b,light:.62+.46*Math.max(0,L)}}let _=i<1?2*us:us,x=[];for(let $=0;$<t.height;$+=_){let b=Array.from({length:Math.ceil(t.width/_)},(w,M)=>g(M*_,$));for(let w=1;w<x.length;w++)v(x[w-1],x[w],b[w]),v(x[w-1],b[w],b[w-1]);x=b}return{image:c,cellOfPixel:p}}var Pr=[38,28,1];function fs({grid:t,colours:e,highlight:n,size:o,markers:r,camera:s,onCamera:a,onPick:i,onClear:c,describe:m}){let[u,d,f]=s??Pr,p=J(null),[h,v]=k(void 0),y=ps([u,d,f],o),g=R(()=>ms(t.costs??new Float32Array),[t]),_=String([u,d,f,o.width,o.height,g.min,g.max]),x=Re(_,150)?2:.7,{image:$,cellOfPixel:b}=R(()=>ds(t,{span:g,colours:e,highlight:n,project:y,size:o,density:x}),[t,e,n,_,x]);U(()=>p.current?.getContext("2d")?.putImageData($,0,0),[$]);let{width:w,height:M,values:S}=t.cells,E=[we(t.x),we(t.y)],A=([O,z])=>b[Math.floor((1-z)*$.height)*$.width+Math.floor(O*$.width)]??-1,j=O=>[Se(E[0],O%w/(w-1),.5/w),Se(E[1],Math.floor(O/w)/(M-1),.5/M)],C=(O,z,Q)=>a([Number((((u+O)%360+360)%360).toFixed(1)),Number(re(d-z,10,70).toFixed(1)),Number(re(f*Q,.5,6).toFixed(3))]),L=Xt({hover:v,click:O=>A(O)>=0&&i(j(A(O))),drag:([O,z])=>C(O*240,z*140,1),zoom(O){return(O>1||f>1)&&C(0,0,Math.max(O,1/f)),O>1||f>1}}),Z=Zt(([O,z])=>C(O*10,z*5,1),{"+":()=>C(0,0,Be),"-":()=>C(0,0,1/Be),0:()=>a(),Escape:c});function ae({name:O,point:z}){let[Q,T]=z.map((it,Ss)=>I(E[Ss],it)),N=Math.min(Q,T)>=0&&Math.max(Q,T)<=1?t.costs?.[rt(t.cells,Q,T)]:void 0;if(N===void 0||Number.isNaN(N))return null;let[ie,Ae]=y(Q,T,I(g,N));return l`<span class="marker" style=${ve([ie/o.width,1-Ae/o.height])}>${O}</span>`}let F=h?A(h):-1;return l`<div class="canvas surface" tabindex="0" role="application" aria-describedby="figure-help"
      aria-label="Cost surface over ${t.x.parameter} and ${t.y.parameter}" ...${L} onKeyDown=${Z}>
      <${Ar} grid=${t} span=${g} project=${y} />
      <canvas ref=${p} width=${$.width} height=${$.height}></canvas>
      ${r.map(ae)}
    </div>
    <${Ut} zoom=${O=>C(0,0,O)} reset=${s&&(()=>a())} />
    ${F>=0&&l`<${jt} place=${h} size=${o}>${m(j(F),t.regions[S[F]])}<//>`}`}function Ar({grid:t,span:e,project:n}){let o=([_,x,$])=>n(_,x,$).slice(0,2),r=+(n(1,.5,0)[2]<n(0,.5,0)[2]),s=+(n(.5,1,0)[2]<n(.5,0,0)[2]),[a,i]=[[1-r,1-s],[r,s]],c=[[r,1-s],[1-r,s]].sort((_,x)=>o([..._,0])[0]-o([...x,0])[0]),m=_=>`M${_.map(o).join("L")}`,u=_=>[c[0],i,c[1]].map(x=>[...x,_]),d=(_,x)=>o(x).map(($,b)=>$-o(_)[b]),f=[t.x,t.y].map((_,x)=>{let $=(F,O,z=0)=>x?[O,F,z]:[F,O,z],[b,w]=[a[1-x],i[1-x]],[M,S]=d($(0,b),$(1,b)),E=Math.hypot(M,S),A=[-S/E,M/E].map(F=>F*Math.sign(M||1)),j=(F,O)=>o($(F,b)).map((z,Q)=>z+A[Q]*O*(Q?1:1.4)),C=Fe(we(_),Math.max(1,E/48)).map(F=>{let O=I(we(_),F),[z,Q]=j(O,16);return l`<path d=${m([$(O,b),$(O,w),$(O,w,1)])} />
        <text x=${z} y=${Q} text-anchor="middle">${De(F)}</text>`}),L=Math.atan(S/M)*180/Math.PI,Z=ht(_),ae=Math.max(12,Math.floor(E/8));return l`${C}<text class="title" text-anchor="middle" transform="translate(${j(.5,40)}) rotate(${L})">
      ${Z.length>ae?`${_.parameter.slice(0,ae-1)}${_.parameter.length>=ae?"\u2026":""}`:Z}
    </text>`}),[p,h]=o([...c[0],1]),[v,y]=t.objective==="money"?[Fe,De]:[Ht,K],g=v(e,Math.max(1,(o([...c[0],0])[1]-h)/36)).map(_=>l`<path d=${m(u(I(e,_)))} />
      <text x=${p-8} y=${o([...c[0],I(e,_)])[1]} text-anchor="end">${y(_)}</text>`);return l`<svg class="box" aria-hidden="true">
    <path class="wall" d="${m([...u(0),...u(1).reverse()])}z${m([...u(0),[...a,0]])}z" />
    ${f}${g}
    <text class="title" x=${p-8} y=${h-20} text-anchor="end">${t.objective}</text>
  </svg>`}function hs({scene:t,point:e,region:n}){let{view:o,model:r}=t,{objective:s,x:a="",y:i=""}=o,{value:c,error:m,busy:u}=oe(n&&"/what-if",{..._e(o,e),best_only:!0,alternatives:1}),[d,f]=c?[c.at[a],c.at[i]]:e,p=l`<p class="small muted">${a} = ${se(d)}, ${i} = ${se(f)}</p>`;if(!n)return l`${p}<p>No plan can run here. Click for the cause.</p>`;if(!c)return l`${p}<p><${de} text=${m?.message??n.label} /></p>`;let{best:h,alternatives:v}=c,y=$e(h,s),g=o.reduce>0&&!u&&n.key!==Rt(h,c.level,r);return l`${p}
    <p class="spread"><span><${Te} scene=${t} answer=${c} plan=${h} /></span><strong>${Ie(y,s)}</strong></p>
    ${h.interval_ms&&l`<p class="small muted">90% of runs: ${Pt(h.interval_ms)}</p>`}
    ${v.map(_=>l`<p class="small runner-up">
        Runner-up: <${Te} scene=${t} answer=${c} plan=${_} />, ${je($e(_,s),y,s)}
      </p>`)}
    ${g&&l`<p class="small muted">Reduced to ${n.label}</p>`}
    ${c.extrapolated&&l`<p class="small muted">Beyond the measured data</p>`}`}var Nr=289,Rr=140,[Lr,Dr]=[320,2e3];function Ir(t,e){let n=Lo(t),{width:o,height:r}=Qt(e),s=JSON.stringify([n,o,r]),[a,i]=k(""),c=Re(s,Rr)&&a===s,m=c?Math.min(devicePixelRatio,Dr/Math.max(o,r)):Math.min(1,Lr/o),[u,d]=[o,r].map(h=>Math.round(h*m)),f=t.kind==="cost"?{resolution:Nr,costs:!0}:{x_resolution:u,y_resolution:d,costs:!1,extrapolation:!0},p=ee([n,f],h=>Gt({...n,...f},h));return U(()=>{p.value&&!p.busy&&i(s)},[p.value,p.busy,s]),{...p,isFinal:!p.busy&&(c||!p.value)}}function $s({scene:t,size:e}){let{view:n,update:o,palette:r,answer:s}=t,{value:a,error:i,isFinal:c,reload:m}=Ir(n,e),[u,d]=k(void 0),f=R(()=>a?.regions.map($=>r.region(a.level,$)),[a]);if(U(()=>{a&&!(n.x&&n.y)&&o({x:a.x.parameter,y:a.y.parameter},!0)},[a]),i){let $=s.error?.message===i.message;return l`<div class="figure">${$?l`<${le} title="There is nothing to draw" />`:l`<${P} error=${i} retry=${m} />`}</div>`}if(!a||a.x.parameter!==n.x||a.y.parameter!==n.y)return l`<div class="figure"><${V} /></div>`;let p=[n.x,n.y].map($=>t.process.parameters?.[$]??we(a.x)),h=[n.xRange,n.yRange].map(($,b)=>({...p[b],...$&&{min:$[0],max:$[1]}})),v={...s.value?.at,...n.at},y=[{name:n.pinned?"A":"",point:[v[n.x],v[n.y]]},...n.second?[{name:"B",point:n.second}]:[]];function g($,b){b==="B"||b===void 0&&n.pinned&&!n.second?o({second:$}):o({at:{...n.at,...Kt(n,$)},pinned:!0,second:b?n.second:void 0})}function _($,b){let[w,M]=ss($.cells,b.id).map(([S,E],A)=>{let j={zoom:1/(1.1*(E-S)),about:.5,shift:(.5-(S+E)/2)/(1.1*(E-S))};return Wt(p[A],we([$.x,$.y][A]),j)});o({xRange:w,yRange:M,level:$.level==="type"?"system":"plan"})}let x=()=>l`<${Qo} grid=${a} colours=${f} onHighlight=${d}
      onDrill=${$=>_(a,$)} />`;return l`<div class="figure" aria-busy=${!c}>
      <${n.kind==="cost"?fs:is} ...${{grid:a,colours:f,size:e,wholes:p,windows:h,markers:y}}
        highlight=${a.regions.find(({key:$})=>$===u)?.id}
        camera=${n.camera} onCamera=${$=>o({camera:$})}
        onWindows=${([$,b])=>o({xRange:$,yRange:b})}
        onPick=${g} onClear=${()=>o({pinned:!1,second:void 0})}
        describe=${($,b)=>l`<${hs} ...${{scene:t,point:$,region:b}} />`} />
    </div>
    <${fe} on=${[a]} draw=${x} />`}var _s=["plan","cost","curves"],jr=[["type","Types"],["system","Systems"],["plan","Plans"]];function gs(t){let{view:e,update:n,process:o}=t,[r,s]=Ko(),a=Pe(o).length,i=Object.entries(Ce).filter(([,p])=>p.axes<=a).map(([p,{title:h}])=>[p,h]),c=i.filter(([p])=>_s.includes(p)),m=_s.includes(e.kind),u=e.kind==="plan"||e.kind==="cost",d=p=>p&&n({kind:p}),f=()=>l`<div class="toolbar">
      ${c.length>0&&l`<${pt} label="Diagram" value=${e.kind} options=${c} onChange=${d} />`}
      <div class="more ${m?"":"chosen"}">
        <${ce} hideLabel label="Other diagrams" value=${m?"":e.kind} onChange=${d}
          options=${[["","More\u2026"],...i.filter(p=>!c.includes(p))]} />
      </div>
      <${pt} label="Tell apart" value=${e.level} options=${jr} onChange=${p=>n({level:p})} />
    </div>`;return l`<section class="stage card" aria-label="Diagram">
    <${fe} on=${[e.kind,e.level]} draw=${f} />
    <div class="sizer" ref=${r}></div>
    ${s&&l`<${u?$s:Jo} key=${e.kind} scene=${t} size=${s} />`}
    <div class="foot">
      <p id="figure-help" class="small muted">
        ${Ce[e.kind].help}
        ${u&&l` <span class="keys">Keys: arrows, Shift + arrows, Enter, Esc, +, − and 0.</span>`}
      </p>
      <${Xo} ...${t} />
    </div>
  </section>`}var Ur=150,ys=new Map;function vs({query:t,navigate:e,theme:n}){let o=ee("names",()=>Promise.all([ue("processes"),ue("models"),q("/samples")])),[r=[],s=[],a]=o.value??[],i=a?.samples??[],c=On(t);c.process||=(i.find(({model:_})=>_===c.model)??i[0])?.process??r[0]??"";let m=i.find(({process:_})=>_===c.process);if(c.model||=m?.model??s[0]??"",m&&!c.x&&!c.y){let _=t.has("level")?c.level:m.level??c.level;Object.assign(c,{x:m.x??void 0,y:m.y??void 0,level:_})}let u=JSON.stringify([c.process,c.model]),d=ee(o.value&&c.process&&c.model?u:void 0,async _=>{let x=[H`/processes/${c.process}`,H`/models/${c.model}`],[$,b]=await Promise.all(x.map(w=>q(w,{signal:_})));return{process:$,model:b}});if(o.error)return l`<div class="page"><${P} error=${o.error} retry=${o.reload} /></div>`;if(!o.value)return l`<${V} />`;if(!c.process||!c.model)return l`<${le} title="Nothing to explore yet">
      <p>A diagram needs a process, which says what is to be run, and a model of what each system costs.</p>
      <p class="row">
        ${!c.model&&l`<a class="button primary" href=${B("data")}>Learn a model from your data</a>`}
        ${!c.process&&l`<a class="button primary" href=${B("processes")}>Write a process</a>`}
      </p>
    <//>`;function f(_){let x=i.some(({model:b})=>b===c.model),$=i.filter(b=>b.process===_).map(({model:b})=>b);e("explore",{process:_,model:x&&!$.includes(c.model)&&$[0]||c.model})}let p=_=>e("explore",$t({...c,model:_,objective:"time",otherModel:void 0})),h=d.busy?void 0:d.value,v=m?.model===c.model?m.description:h?.process.description,y=l`<section class="sources" aria-label="Process and model">
    <${ce} label="Process" value=${c.process} options=${r} onChange=${f} />
    <${ce} label="Model" value=${c.model} options=${s} onChange=${p} />
    ${v&&l`<p class="small muted">${v}</p>`}
  </section>`,g=d.error&&!d.busy?l`<${P} error=${d.error} retry=${d.reload} />`:l`<${V} />`;return l`<${Br} ...${{loaded:h,view:c,navigate:e,models:s,theme:n,sources:y,standIn:g}} />`}function Br({loaded:t,sources:e,standIn:n,navigate:o,...r}){let s=t?En(r.view,t):r.view,a=R(()=>{if(!t)return;let v=Object.keys(t.model.systems),y=JSON.stringify([s.process,v]);return ys.set(y,ys.get(y)??new tt(v,t.process)).get(y)},[t]),i=JSON.stringify(s.at),c=fo(i,Ur),m=t&&c!==i?En({...s,at:JSON.parse(c)},t).at:s.at,u=oe(t&&"/what-if",{..._e({...s,at:m}),per_system:!1}),d={...u,busy:u.busy||c!==i},f=J(s);f.current=s;let h={...r,...t,view:s,update:(v,y)=>{let g=f.current;o("explore",$t({...g,...typeof v=="function"?v(g):v}),y)},palette:a,answer:d};return l`<div class="explore">
    <div class="question">${e}${t&&l`<${Do} ...${h} />`}</div>
    <div class="answer">${t?l`<${zo} ...${h} /><${gs} ...${h} />`:n}</div>
    ${d.value&&l`<${fe} on=${[d.value,s.pinned,s.objective,s.x,s.y,s.second]} draw=${()=>l`<${Wo} ...${h} />`} />`}
  </div>`}var Fr=`name: my-process
parameters:
  orders: {min: 10, max: 1000000, scale: log, default: 100000}
  recent: {min: 0, max: 1, default: 0.1}
operators:
  - {id: read, kind: invoke, variant: read_csv, rows: orders, width: 32}
  - {id: keep_recent, kind: selection, inputs: [read], selectivity: recent}
  - {id: write, kind: invoke, variant: write_csv, inputs: [keep_recent]}
`,Hr=250;function bs({query:t,navigate:e}){let n=ee("names",()=>ue("processes")),o=t.has("new")?"":t.get("name")??n.value?.[0]??"",r=ee(n.value&&o,async u=>o?vt(H`/processes/${o}`,u):{text:Fr,etag:null}),s=ge(),a=t.has("model")?{model:t.get("model")??""}:{},i=u=>e("processes",u?{name:u,...a}:{new:"",...a});if(n.error)return l`<div class="page"><${P} error=${n.error} retry=${n.reload} /></div>`;let c=l`<${ce} label="Process" value=${o} options=${[...n.value??[],["","New process\u2026"]]} onChange=${i} />`;function m(u){n.reload(),e("processes",u?{name:u,...a}:a,!0)}return l`${r.value&&!r.busy?l`<${Wr} key=${o} name=${o} stored=${r.value} chooser=${c} action=${s}
          onStored=${m} onReload=${r.reload}
          onExplore=${u=>e("explore",{process:u,...a})} />`:r.error&&!r.busy?l`<div class="page">${c}<${P} error=${r.error} retry=${r.reload} /></div>`:l`<${V} />`}<${Ue} action=${s} />`}function Wr({name:t,stored:e,chooser:n,action:o,onStored:r,onReload:s,onExplore:a}){let[i,c]=k(e),[m,u]=zr(t),[d,f]=k(void 0),{text:p,etag:h}=m??i,v=R(()=>({text:p,process:void 0}),[]);Re(p,Hr)&&(v.text=p);let y=ee(v.text,M=>q("/validations/process",{...He(v.text),signal:M}));v.process=y.value??v.process;let g=t||(d??v.process?.name??"").trim(),_=!!t&&!m,x=J(p);x.current=p;let $=M=>o.run(async()=>{if(_)return M(t);if(!g)throw new Error("Give the process a name.");let S=await W(H`/processes/${g}`,{method:"PUT",...He(p,Oe(h))}),E={text:p,etag:S.headers.get("ETag")};return c(E),u(void 0),x.current!==p&&u({...E,text:x.current},g),M(g),"Saved"}),b=()=>o.run(async()=>{await W(H`/processes/${t}`,{method:"DELETE"}),u(void 0),r("")});function w(){u(void 0),s()}return l`<div class="page wide-first">
    <section class="card stack" aria-label="Text">
      <div class="row bottom">
        ${n}
        ${!t&&l`<${he} label="Save as" value=${d??g} onInput=${f} />`}
        <span class="grow"></span>
        ${m&&l`<button type="button" onClick=${w}>Discard changes</button>`}
        ${_&&l`<${Le} what="the process ${t}" onDelete=${b} />`}
        <button type="button" disabled=${_} onClick=${()=>$(r)}>Save</button>
        <button type="button" class="primary" onClick=${()=>$(a)}>${_?"Explore":"Save and explore"}</button>
      </div>
      <${At} label="The process in YAML" text=${p} error=${y.error} onSave=${()=>$(r)}
        onInput=${M=>u(M===i.text?void 0:{text:M,etag:h})} />
    </section>
    <section class="card stack" aria-label="Graph">
      <div class="spread"><h2>Graph</h2>${y.error&&v.process&&l`<span class="tag warning">As last valid</span>`}</div>
      ${v.process?l`<${Kr} process=${v.process} />`:l`<p class="muted">It appears once the text is valid.</p>`}
    </section>
  </div>`}function zr(t){let e=s=>`breakeven.draft.${s}`,[n,o]=k(()=>JSON.parse(sessionStorage.getItem(e(t))??"null")??void 0);function r(s,a=t){o(s),s?sessionStorage.setItem(e(a),JSON.stringify(s)):sessionStorage.removeItem(e(a))}return[n,r]}function Kr({process:t}){let e=t.operators.map(({id:n,inputs:o=[],kind:r,variant:s,systems:a,rows:i,selectivity:c})=>({id:n,inputs:o,detail:[s??r,a&&`on ${a.join(", ")}`].filter(Boolean).join(" "),figure:i==null?c==null?void 0:`selectivity: ${c}`:`rows: ${i}`}));return l`<${Pn} label="The process as a graph" boxes=${e} />`}var xs="breakeven.theme",ws=matchMedia("(prefers-color-scheme: dark)");function ks(){let[t,e]=k(localStorage.getItem(xs)),[n,o]=k(ws.matches),r=(t?t==="dark":n)?"dark":"light";return G(()=>ws.addEventListener("change",a=>o(a.matches)),[]),U(()=>document.documentElement.setAttribute("data-theme",r),[r]),[r,()=>{let a=r==="dark"?"light":"dark";localStorage.setItem(xs,a),e(a)}]}var In=new Map().set("explore",{title:"Explore",component:vs}).set("data",{title:"Data",component:Ro}).set("processes",{title:"Processes",component:bs}).set("catalog",{title:"Catalog",component:So});function Vr(){let[{page:t,query:e},n]=ho(),[o,r]=ks(),[s,a]=k(void 0),i=R(()=>new Map,[]).set(t,e),c=Jr(u=>{a(u),t!=="data"&&n("data",i.get("data"))}),m=In.get(t)?.title??"Not found";return G(()=>{document.title=`${m} \xB7 Breakeven`},[m]),l`<header>
      <a class="brand" href="#/explore"><img src="icon.svg" alt="" width="24" height="24" /><span>Breakeven</span></a>
      <nav aria-label="Pages">
        ${[...In].map(([u,d])=>l`<a href=${B(u,i.get(u))} aria-current=${u===t?"page":void 0}>
              ${d.title}
            </a>`)}
      </nav>
      <${ye} icon=${o==="dark"?"sun":"moon"} onClick=${r}
        label="Switch to ${o==="dark"?"light":"dark"}" />
    </header>
    <main>
      <h1 class="unseen">${m}</h1>
      <${Gr} key=${t} name=${t} query=${e} navigate=${n} theme=${o}
        dropped=${s} onTaken=${()=>a(void 0)} />
    </main>
    ${c&&l`<div class="drop-veil">Drop to learn costs from this file</div>`}
    <${qr} />`}function Gr({name:t,...e}){let[n,o]=fn(),r=In.get(t);return r?n?l`<div class="page"><${P} error=${n} retry=${o} /></div>`:l`<${r.component} ...${e} />`:l`<${le} title="There is no such page"><a href="#/explore">Go to Explore</a><//>`}function Jr(t){let[e,n]=k(!1);return U(()=>{document.ondragover=document.ondrop=o=>{o.dataTransfer?.types.includes("Files")&&(o.preventDefault(),n(o.type==="dragover"),o.type==="drop"&&t([...o.dataTransfer.files]))},document.ondragleave=o=>o.relatedTarget??n(!1)}),e}function qr(){let[t,e]=k(null),[n,o]=k("");if(U(()=>Bn(s=>new Promise(a=>e({refused:s,resolve:a}))),[]),!t)return null;let r=s=>{e(null),o(""),t.resolve(s)};return l`<${Ge} title="This server needs a token" action="Continue"
    onSubmit=${()=>r(n.trim())} onCancel=${()=>r()}>
    <p role="alert">
      ${t.refused?"That token does not allow this. Enter another.":"Ask whoever runs the server for one."}
      ${" "}It is kept until you close this tab.
    </p>
    <${he} label="Token" type="password" required pattern="[ -~]+" value=${n} onInput=${o} />
  <//>`}document.body.replaceChildren();pn(l`<${Vr} />`,document.body);
/*! preact
The MIT License (MIT)

Copyright (c) 2015-present Jason Miller

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.
*/
/*! htm

                                 Apache License
                           Version 2.0, January 2004
                        http://www.apache.org/licenses/

   TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION

   1. Definitions.

      "License" shall mean the terms and conditions for use, reproduction,
      and distribution as defined by Sections 1 through 9 of this document.

      "Licensor" shall mean the copyright owner or entity authorized by
      the copyright owner that is granting the License.

      "Legal Entity" shall mean the union of the acting entity and all
      other entities that control, are controlled by, or are under common
      control with that entity. For the purposes of this definition,
      "control" means (i) the power, direct or indirect, to cause the
      direction or management of such entity, whether by contract or
      otherwise, or (ii) ownership of fifty percent (50%) or more of the
      outstanding shares, or (iii) beneficial ownership of such entity.

      "You" (or "Your") shall mean an individual or Legal Entity
      exercising permissions granted by this License.

      "Source" form shall mean the preferred form for making modifications,
      including but not limited to software source code, documentation
      source, and configuration files.

      "Object" form shall mean any form resulting from mechanical
      transformation or translation of a Source form, including but
      not limited to compiled object code, generated documentation,
      and conversions to other media types.

      "Work" shall mean the work of authorship, whether in Source or
      Object form, made available under the License, as indicated by a
      copyright notice that is included in or attached to the work
      (an example is provided in the Appendix below).

      "Derivative Works" shall mean any work, whether in Source or Object
      form, that is based on (or derived from) the Work and for which the
      editorial revisions, annotations, elaborations, or other modifications
      represent, as a whole, an original work of authorship. For the purposes
      of this License, Derivative Works shall not include works that remain
      separable from, or merely link (or bind by name) to the interfaces of,
      the Work and Derivative Works thereof.

      "Contribution" shall mean any work of authorship, including
      the original version of the Work and any modifications or additions
      to that Work or Derivative Works thereof, that is intentionally
      submitted to Licensor for inclusion in the Work by the copyright owner
      or by an individual or Legal Entity authorized to submit on behalf of
      the copyright owner. For the purposes of this definition, "submitted"
      means any form of electronic, verbal, or written communication sent
      to the Licensor or its representatives, including but not limited to
      communication on electronic mailing lists, source code control systems,
      and issue tracking systems that are managed by, or on behalf of, the
      Licensor for the purpose of discussing and improving the Work, but
      excluding communication that is conspicuously marked or otherwise
      designated in writing by the copyright owner as "Not a Contribution."

      "Contributor" shall mean Licensor and any individual or Legal Entity
      on behalf of whom a Contribution has been received by Licensor and
      subsequently incorporated within the Work.

   2. Grant of Copyright License. Subject to the terms and conditions of
      this License, each Contributor hereby grants to You a perpetual,
      worldwide, non-exclusive, no-charge, royalty-free, irrevocable
      copyright license to reproduce, prepare Derivative Works of,
      publicly display, publicly perform, sublicense, and distribute the
      Work and such Derivative Works in Source or Object form.

   3. Grant of Patent License. Subject to the terms and conditions of
      this License, each Contributor hereby grants to You a perpetual,
      worldwide, non-exclusive, no-charge, royalty-free, irrevocable
      (except as stated in this section) patent license to make, have made,
      use, offer to sell, sell, import, and otherwise transfer the Work,
      where such license applies only to those patent claims licensable
      by such Contributor that are necessarily infringed by their
      Contribution(s) alone or by combination of their Contribution(s)
      with the Work to which such Contribution(s) was submitted. If You
      institute patent litigation against any entity (including a
      cross-claim or counterclaim in a lawsuit) alleging that the Work
      or a Contribution incorporated within the Work constitutes direct
      or contributory patent infringement, then any patent licenses
      granted to You under this License for that Work shall terminate
      as of the date such litigation is filed.

   4. Redistribution. You may reproduce and distribute copies of the
      Work or Derivative Works thereof in any medium, with or without
      modifications, and in Source or Object form, provided that You
      meet the following conditions:

      (a) You must give any other recipients of the Work or
          Derivative Works a copy of this License; and

      (b) You must cause any modified files to carry prominent notices
          stating that You changed the files; and

      (c) You must retain, in the Source form of any Derivative Works
          that You distribute, all copyright, patent, trademark, and
          attribution notices from the Source form of the Work,
          excluding those notices that do not pertain to any part of
          the Derivative Works; and

      (d) If the Work includes a "NOTICE" text file as part of its
          distribution, then any Derivative Works that You distribute must
          include a readable copy of the attribution notices contained
          within such NOTICE file, excluding those notices that do not
          pertain to any part of the Derivative Works, in at least one
          of the following places: within a NOTICE text file distributed
          as part of the Derivative Works; within the Source form or
          documentation, if provided along with the Derivative Works; or,
          within a display generated by the Derivative Works, if and
          wherever such third-party notices normally appear. The contents
          of the NOTICE file are for informational purposes only and
          do not modify the License. You may add Your own attribution
          notices within Derivative Works that You distribute, alongside
          or as an addendum to the NOTICE text from the Work, provided
          that such additional attribution notices cannot be construed
          as modifying the License.

      You may add Your own copyright statement to Your modifications and
      may provide additional or different license terms and conditions
      for use, reproduction, or distribution of Your modifications, or
      for any such Derivative Works as a whole, provided Your use,
      reproduction, and distribution of the Work otherwise complies with
      the conditions stated in this License.

   5. Submission of Contributions. Unless You explicitly state otherwise,
      any Contribution intentionally submitted for inclusion in the Work
      by You to the Licensor shall be under the terms and conditions of
      this License, without any additional terms or conditions.
      Notwithstanding the above, nothing herein shall supersede or modify
      the terms of any separate license agreement you may have executed
      with Licensor regarding such Contributions.

   6. Trademarks. This License does not grant permission to use the trade
      names, trademarks, service marks, or product names of the Licensor,
      except as required for reasonable and customary use in describing the
      origin of the Work and reproducing the content of the NOTICE file.

   7. Disclaimer of Warranty. Unless required by applicable law or
      agreed to in writing, Licensor provides the Work (and each
      Contributor provides its Contributions) on an "AS IS" BASIS,
      WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or
      implied, including, without limitation, any warranties or conditions
      of TITLE, NON-INFRINGEMENT, MERCHANTABILITY, or FITNESS FOR A
      PARTICULAR PURPOSE. You are solely responsible for determining the
      appropriateness of using or redistributing the Work and assume any
      risks associated with Your exercise of permissions under this License.

   8. Limitation of Liability. In no event and under no legal theory,
      whether in tort (including negligence), contract, or otherwise,
      unless required by applicable law (such as deliberate and grossly
      negligent acts) or agreed to in writing, shall any Contributor be
      liable to You for damages, including any direct, indirect, special,
      incidental, or consequential damages of any character arising as a
      result of this License or out of the use or inability to use the
      Work (including but not limited to damages for loss of goodwill,
      work stoppage, computer failure or malfunction, or any and all
      other commercial damages or losses), even if such Contributor
      has been advised of the possibility of such damages.

   9. Accepting Warranty or Additional Liability. While redistributing
      the Work or Derivative Works thereof, You may choose to offer,
      and charge a fee for, acceptance of support, warranty, indemnity,
      or other liability obligations and/or rights consistent with this
      License. However, in accepting such obligations, You may act only
      on Your own behalf and on Your sole responsibility, not on behalf
      of any other Contributor, and only if You agree to indemnify,
      defend, and hold each Contributor harmless for any liability
      incurred by, or claims asserted against, such Contributor by reason
      of your accepting any such warranty or additional liability.

   END OF TERMS AND CONDITIONS

   APPENDIX: How to apply the Apache License to your work.

      To apply the Apache License to your work, attach the following
      boilerplate notice, with the fields enclosed by brackets "[]"
      replaced with your own identifying information. (Don't include
      the brackets!)  The text should be enclosed in the appropriate
      comment syntax for the file format. We also recommend that a
      file or class name and description of purpose be included on the
      same "printed page" as the copyright notice for easier
      identification within third-party archives.

   Copyright 2018 Google Inc.

   Licensed under the Apache License, Version 2.0 (the "License");
   you may not use this file except in compliance with the License.
   You may obtain a copy of the License at

       http://www.apache.org/licenses/LICENSE-2.0

   Unless required by applicable law or agreed to in writing, software
   distributed under the License is distributed on an "AS IS" BASIS,
   WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
   See the License for the specific language governing permissions and
   limitations under the License.*/
